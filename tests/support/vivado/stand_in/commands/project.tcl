# Project mode, from a block design to a bitstream. What it writes is text that says what it is.

set project_files {}
set finished {}

property project target_language ^Verilog$
property project board_part {^xilinx\.com:zcu106:part0:[\d.]+$}
property fileset top {^\w+$}
property file USED_IN_SYNTHESIS {^(true|false)$}

proc write_product {path {content ""}} {
    file mkdir [file dirname $path]
    set channel [open $path w]
    puts $channel "$::release made no real [file extension $path]\n$content"
    close $channel
}

command create_project {options {-force {} -part *} required -part arguments {name folder}} {
    set ::part [dict get $given -part]
    require {$::part in $::parts} "there is no part $::part"
    require {[dict exists $given -force] || ![file exists $folder]} "the project exists"
    file delete -force $folder
    set ::project [file normalize $folder/$name]
}

command current_project {after create_project} {return project:current}
command current_fileset {after create_project} {return fileset:current}
command update_compile_order {options {-fileset sources_1} after create_project} {}

command get_board_parts {options {-quiet {}} arguments pattern} {
    if {![fault boardless]} {
        lsearch -all -inline {xilinx.com:zcu106:part0:2.6 xilinx.com:zcu106:part0:2.5} $pattern
    }
}

command add_files {
    options {-norecurse {} -fileset {sources_1 constrs_1}} arguments paths after create_project
} {
    append [expr {[dict exists $given -fileset] ? "::constraints" : "::verilog"}] [read_files $paths]
    lappend ::project_files {*}[lmap path $paths {file tail $path}]
}

command get_files {arguments name after create_project} {
    require {$name in $::project_files || [info exists ::design] && $name eq "$::design.bd"} \
        "there is no file $name"
    return file:$name
}

# The handoff file lists the address map, for tests to read.
command generate_target {arguments {target file} after save_bd_design} {
    require {$target eq "all" && $file eq "file:$::design.bd"} "generate_target takes all and a design"
    write_product $::project.gen/sources_1/bd/$::design/hw_handoff/$::design.hwh \
        [join [lmap {cell port offset -} $::mapped {list $cell $port $offset}] \n]
}

command make_wrapper {options {-files * -top {}} required {-files -top} after save_bd_design} {
    set path $::project.gen/sources_1/bd/$::design/hdl/${::design}_wrapper.v
    write_product $path "module ${::design}_wrapper"
    return $path
}

command get_runs {arguments name after create_project} {
    require {$name in {synth_1 impl_1}} "there is no run $name"
    return run:$name
}

command launch_runs {options {-jobs * -to_step write_bitstream} arguments run after make_wrapper} {
    set ::top [property_or fileset:current top ""]
    require {$::top eq "${::design}_wrapper" && "$::top.v" in $::project_files} "the top is not the wrapper"
    require {$run eq "synth_1" || "synth_1" in $::finished} "impl_1 must come after synth_1"
    set ::launched [expr {[dict exists $given -to_step] ? "bitstream" : $run}]
    set ::properties(run:$run,PROGRESS) 0%
}

# The clock that the cores were given.
proc core_period {} {
    set cell [file dirname [dict get $::drivers cores/aclk]]
    set name [dict get {
        clk_wiz CLKOUT1_REQUESTED_OUT_FREQ processing_system7 PCW_FPGA0_PERIPHERAL_FREQMHZ
        zynq_ultra_ps_e PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ
    } [dict get $::cells $cell]]
    format %.3f [expr {1000.0 / [setting $cell $name]}]
}

command wait_on_run {arguments run after launch_runs} {
    if {[fault licence]} {
        puts $::licence_error
        return
    }
    lappend ::finished $::launched
    set ::properties(run:$run,PROGRESS) 100%
    # As Vivado does, it writes a bitstream whatever the timing.
    if {$::launched eq "bitstream"} {write_product $::project.runs/impl_1/$::top.bit}
}

command open_run {arguments run} {
    require {$run eq "impl_1" && $run in $::finished} "$run has not finished"
    set ::period [core_period]
    lappend ::steps synth_design create_clock place_design
    if {![fault unrouted]} {lappend ::steps route_design}
    set ::properties(run:$run,STATS.WNS) [setup_slack]
}

command write_hw_platform {options {-fixed {} -include_bit {} -force {} -file *} required -file} {
    require {"bitstream" in $::finished} "write_hw_platform -include_bit needs the run's bitstream"
    write_product [dict get $given -file]
}
