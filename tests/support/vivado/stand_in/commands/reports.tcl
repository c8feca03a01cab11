# Reports in Vivado's layouts, with made-up figures.

proc write_report {given text} {
    if {[fault cut]} {set text [string range $text 0 end-40]}
    set channel [open [dict get $given -file] w]
    puts $channel $text
    close $channel
}

proc headed {title body} {
    return "| Tool Version : $::release\n| Device       : $::part\n---\n\n$title\n\n$body\n"
}

proc boxed {title rows} {
    set table [join [lmap row $rows {string cat "| " [join $row " | "] " |"}] \n]
    headed $title "Table of Contents\n---\n1. Summary\n\n1. Summary\n---\n\n+--+\n$table\n+--+"
}

proc section {title args} {
    return "---\n| $title\n| ---\n---\n\n[join $args \n]\n\n"
}

proc columns {args} {
    join [lmap cell $args {format %12s $cell}] ""
}

# About 5 ns, differing a little with each constraint and directive; no better than it has to be.
proc setup_slack {} {
    if {"place_design" ni $::steps} {return [expr {$::period - 5.6}]}
    set slack [expr {$::period - 5 - [zlib crc32 "$::period $::directives"] % 100 / 1000.0}]
    expr {$slack > 0 ? $slack / 4 : $slack}
}

set file_option {options {-file *} required -file after synth_design}

command report_utilization [dict replace $file_option options {-file * -cells *}] {
    set scale [expr {[fault empty] ? 0 : 1}]
    # The harness adds to the whole, and routing trims the core.
    set luts [expr {([dict exists $given -cells] ? 1100 : 1500) - 100 * ("place_design" in $::steps)}]
    write_report $given [boxed "Utilization Design Information" [list \
        {"Site Type" Used Available} \
        [list "Slice LUTs" [expr {$scale * $luts}] 10400] \
        {"LUT as Memory" 0 9600} \
        [list "Slice Registers" [expr {$scale * 2000}] 41600] \
        {"Block RAM Tile" 1.5 50} \
        [list URAM [expr {[fault blocks] ? 2 : 0}] 96] \
        [list DSPs [expr {[fault blocks] ? 3 : 0}] 90]]]
}

command report_power $file_option {
    write_report $given [boxed "Power Report" {
        {"Total On-Chip Power (W)" 0.321} {"Dynamic (W)" 0.210} {"Confidence Level" Medium}
    }]
}

command report_route_status [dict replace $file_option after place_design] {
    set routed [expr {"route_design" in $::steps ? 900 : 880}]
    write_report $given [join [list "Design Route Status" \
        "  # of routable nets... : 900 :" "  # of fully routed nets... : $routed :" \
        "  # of nets with routing errors... : 0 :" "  --- : --- :"] \n]
}

command report_timing_summary [dict replace $file_option after create_clock] {
    set setup [format %.3f [setup_slack]]
    set hold [expr {[fault hold] ? "-0.020" : "0.050"}]
    set pulse [format %.3f [expr {$::period - ([fault pulse] ? 6 : 1)}]]
    set verdict "All user specified timing constraints are met."
    if {[string match *-* $setup$hold$pulse]} {set verdict "Timing constraints are not met."}
    write_report $given [headed "Timing Summary Report" [string cat \
        [section "Design Timing Summary" \
            [columns WNS(ns) TNS(ns) Failing Total WHS(ns) THS(ns) Failing Total WPWS(ns)] " ---" \
            [columns $setup 0 0 1 $hold 0 0 1 $pulse] "" $verdict] \
        [section "Clock Summary" "Clock Waveform(ns) Period(ns)" "--- ---" "clk {0 1} $::period"] \
        [section "Intra Clock Table" [columns Clock WNS(ns)] "--- ---" [columns clk $setup]] \
        [section "Timing Details"]]]
}
