# Non-project mode, from sources to a routed design.

set parts {xc7z020clg484-1 xczu7ev-ffvc1156-2-e xc7a35ticsg324-1L}
set verilog ""
set constraints ""
set directives {}
set licence_error "ERROR: \[Common 17-345\] A valid license was not found for feature 'Synthesis'\
    and/or device 'xc7z020'."

property port HD.CLK_SRC {^BUFG(CTRL|CE)_X\d+Y\d+$}

command get_parts {options {-quiet {}} arguments name} {
    lsearch -all -inline -exact $::parts $name
}

command read_verilog {options {-sv {}} arguments paths before synth_design} {
    append ::verilog [read_files $paths]
}

command read_xdc {options {-mode out_of_context} arguments paths before synth_design} {
    append ::constraints [read_files $paths]
}

command synth_design {
    options {-top * -part * -mode out_of_context} required {-top -part} after read_verilog
} {
    set ::part [dict get $given -part]
    require {$::part in $::parts} "there is no part $::part"
    if {[fault licence]} {
        puts $::licence_error
        error "synth_design failed"
    }
    set top [dict get $given -top]
    require {[regexp "module $top\\((.*?)\\);" $::verilog -> ports]} "there is no module $top"
    set ::ports [string map {, " "} $ports]
    # CARRY8 is not in the 7 series.
    require {![string match xc7* $::part] || ![regexp CARRY8 $::verilog]} "no module CARRY8"
    lappend ::steps synth_design
    script eval $::constraints
}

command create_clock {options {-name * -period *} required {-name -period} arguments port} {
    set ::period [dict get $given -period]
    require {[string match port:* $port] && $::period > 0} "create_clock needs a port and a period"
}

command get_ports {arguments name after synth_design} {
    require {$name in $::ports} "there is no port $name"
    return port:$name
}

command get_cells {arguments name after synth_design} {
    require {[regexp "\n  \\w+ $name +\\(" $::verilog]} "there is no cell $name"
    return cell:$name
}

command get_sites {options {-filter *} required -filter after synth_design} {
    set type [expr {[string match xc7* $::part] ? "BUFGCTRL" : "BUFGCE"}]
    if {[dict get $given -filter] eq "SITE_TYPE == $type"} {list ${type}_X0Y97 ${type}_X0Y96}
}

foreach {name previous next allowed} {
    opt_design synth_design place_design {Default Explore}
    place_design opt_design route_design {Default Explore ExtraTimingOpt ExtraNetDelay_high}
    phys_opt_design place_design {} {Default Explore AggressiveExplore}
    route_design place_design {} {Default Explore NoTimingRelaxation}
} {
    command $name [list options [list -directive $allowed] after $previous before $next] [
        string map [list NAME $name] {
            lappend ::directives $given
            if {"NAME" eq "place_design" && [fault full]} {
                puts "ERROR: \[DRC UTLZ-1\] Resource utilization: Slice LUTs over-utilized in Top"
                error "Placer not run."
            }
            if {"NAME" eq "route_design" && [fault unrouted]} {error "the router gave up"}
        }
    ]
}
