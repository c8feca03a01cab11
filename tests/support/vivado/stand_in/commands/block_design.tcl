# IP integrator. It checks names, connections, clock domains and addresses, and builds nothing.

# Each cell's kind; each input's driver; each interface's partner; and {space port offset range}.
set cells {}
set drivers {}
set partners {}
set mapped {}

proc setting {cell name} {
    set kind [dict get $::cells $cell]
    property_or $kind:$cell CONFIG.$name [dict get $::ip_defaults($kind) $name]
}

proc pins_of {cell} {
    require {[dict exists $::cells $cell]} "there is no cell $cell"
    set kind [dict get $::cells $cell]
    if {$kind eq "module"} {return $::module_pins($cell)}
    set names [dict keys $::ip_defaults($kind)]
    apply [list $names $::ip_pins($kind)] {*}[lmap name $names {setting $cell $name}]
}

proc pin {path} {
    lassign [split $path /] cell name
    set pins [pins_of $cell]
    require {[dict exists $pins $name]} "there is no pin $path"
    dict get $pins $name
}

proc is_interface {path} {expr {[lindex [pin $path] 0] in {master slave}}}

proc unwrapped {kind object} {
    require {[string match $kind:* $object]} "{$object} is no $kind"
    string range $object [string length $kind:] end
}

# What drives the clocks of an interface or a reset.
proc clocks_of {path} {
    lmap clock [lindex [pin $path] end] {dict get $::drivers [file dirname $path]/$clock}
}

# The slaves that a master reaches through interconnects.
proc reached {master} {
    if {![dict exists $::partners $master]} return
    set slave [dict get $::partners $master]
    set cell [file dirname $slave]
    if {[dict get $::cells $cell] ne "smartconnect"} {return $slave}
    join [lmap name [dict keys [pins_of $cell] M*_AXI] {reached $cell/$name}]
}

proc reached_from {cell} {
    join [lmap name [dict keys [pins_of $cell] M_AXI_*] {reached $cell/$name}]
}

set editing {after create_bd_design before save_bd_design}

command create_bd_design {arguments name after create_project} {set ::design $name}

command get_ipdefs {arguments pattern after create_project} {
    lsearch -all -inline $::ip_versions $pattern
}

command create_bd_cell [list {*}$editing arguments name required -type \
    options {-type {ip module} -vlnv * -reference *}] {
    require {![dict exists $::cells $name]} "there is already a cell $name"
    if {[dict get $given -type] eq "module"} {
        set ::module_pins($name) [module_pins [dict get $given -reference]]
        dict set ::cells $name module
    } else {
        require {[dict get $given -vlnv] in $::ip_versions} "there is no IP [dict get $given -vlnv]"
        dict set ::cells $name [lindex [split [dict get $given -vlnv] :] 2]
    }
}

command get_bd_cells {arguments name} {
    pins_of $name
    return [dict get $::cells $name]:$name
}

command apply_bd_automation [list {*}$editing arguments cell required {-rule -config} \
    options {-rule * -config *}] {
    set kind [lindex [split $cell :] 0]
    require {[dict get $given -rule] eq "xilinx.com:bd_rule:$kind"} "the rule is not for $kind"
    foreach key [dict keys [dict get $given -config]] {
        require {$key in {make_external apply_board_preset Master Slave}} "the rule has no $key"
    }
    if {[dict exists $given -config apply_board_preset]} {
        require {[property_or project:current board_part ""] ne ""} "a preset needs a board_part"
    }
}

command get_bd_pins {arguments path} {
    require {![is_interface $path]} "$path is an interface"
    return pin:$path
}

command get_bd_intf_pins {arguments path} {
    require {[is_interface $path]} "$path is no interface"
    return interface:$path
}

command connect_bd_net [list {*}$editing arguments {from to}] {
    lassign [list [unwrapped pin $from] [unwrapped pin $to]] from to
    require {[lindex [pin $from] 0] in {out resets}} "$from is no output"
    require {[lindex [pin $to] 0] in {in optional reset}} "$to is no input"
    require {![dict exists $::drivers $to]} "$to has two drivers"
    dict set ::drivers $to $from
}

command connect_bd_intf_net [list {*}$editing arguments {from to}] {
    lassign [list [unwrapped interface $from] [unwrapped interface $to]] from to
    lassign [list {*}[pin $from] {*}[pin $to]] role type - other_role other_type
    require {"$role $other_role" eq "master slave"} "$from and $to are not master and slave"
    # A stream of no stated width takes its partner's.
    require {"$type $other_type" in {{axi axi} {axi lite}}
        || [regexp {^(axis\d*) \1$|^axis axis\d+$|^axis\d+ axis$} "$type $other_type"]
    } "$from is $type, but $to is $other_type"
    foreach end [list $from $to] {require {![dict exists $::partners $end]} "$end is connected twice"}
    dict set ::partners $from $to
    dict set ::partners $to $from
}

command get_bd_addr_spaces {arguments path} {
    set spaces {processing_system7 Data zynq_ultra_ps_e Data axi_dma Data_MM2S}
    set kind [dict get $::cells [file dirname $path]]
    require {[dict get $spaces $kind] eq [file tail $path]} "there is no address space $path"
    return space:[file dirname $path]
}

script alias get_bd_addr_segs address_segments
proc address_segments {args} {
    lassign [parse get_bd_addr_segs {-of_objects *} $args] given path
    if {[dict size $given]} {
        set port [unwrapped interface [dict get $given -of_objects]]
        require {[lindex [pin $port] 1] eq "lite"} "$port has no single segment"
    } elseif {[regexp {^(\w+/S_AXI_HP(\d))/HP\2_DDR_LOWOCM$} $path -> port]} {
    } elseif {[regexp {^(\w+)/SAXIGP(\d)/HP(\d)_DDR_LOW$} $path -> cell gp hp] && $gp == $hp + 2} {
        set port $cell/S_AXI_HP${hp}_FPD
    } else {
        error "there is no segment $path"
    }
    pin $port
    return segment:$port
}

command assign_bd_address [list {*}$editing arguments segment \
    options {-offset * -range * -target_address_space *} \
    required {-offset -range -target_address_space}] {
    set cell [unwrapped space [dict get $given -target_address_space]]
    set port [unwrapped segment $segment]
    set offset [dict get $given -offset]
    set range [dict get $given -range]
    require {$port in [reached_from $cell]} "$cell does not reach $port"
    require {$offset % $range == 0} "$port is not aligned"
    set windows {processing_system7 {0x40000000 0x80000000} zynq_ultra_ps_e {0xA0000000 0xB0000000}
        axi_dma {0 0x100000000}}
    lassign [dict get $windows [dict get $::cells $cell]] low high
    require {$offset >= $low && $offset + $range <= $high} "$port is outside what $cell addresses"
    foreach {space other start size} $::mapped {
        require {$space ne $cell || $offset >= $start + $size || $start >= $offset + $range} \
            "$port overlaps $other"
    }
    lappend ::mapped $cell $port $offset $range
}

proc check_pin {path} {
    lassign [pin $path] role type
    switch $role {
        reset {
            set driver [dict get $::drivers $path]
            require {[lindex [pin $driver] 0] eq "resets" && [clocks_of $driver] eq [clocks_of $path]} \
                "$path is reset from another clock"
        }
        slave - master {
            # A stream may end nowhere, if something says that it is ready.
            if {[dict exists $::drivers ${path}_tready]} return
            require {[dict exists $::partners $path]} "$path is not connected"
            set theirs [clocks_of [dict get $::partners $path]]
            set shared [lmap clock [clocks_of $path] {if {$clock ni $theirs} continue}]
            require {[llength $shared]} "$path and its partner have different clocks"
        }
    }
}

command validate_bd_design $editing {
    set paths [join [lmap cell [dict keys $::cells] {numbered [dict keys [pins_of $cell]] $cell/#}]]
    foreach path $paths {
        require {[lindex [pin $path] 0] ni {in reset} || [dict exists $::drivers $path]} \
            "$path is not connected"
    }
    foreach path $paths {check_pin $path}
    set addressed [lmap {cell port - -} $::mapped {list $cell $port}]
    dict for {cell kind} $::cells {
        foreach port [reached_from $cell] {
            require {[list $cell $port] in $addressed} "$port has no address in $cell"
        }
    }
}

command save_bd_design {after validate_bd_design} {}
