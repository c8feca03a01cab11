# The IP that the stand-in knows: each one's properties and, given their values, its pins.
# A pin is: in, out, optional (an input), {reset CLOCK}, {master TYPE CLOCK} or {slave TYPE CLOCK}.
# An output that is a synchronous reset is {resets CLOCK}.

set ip_versions {}

# `settings` has a name, a pattern and a default for each property. `pins` sees the values by name.
proc ip_definition {kind version settings pins} {
    lappend ::ip_versions xilinx.com:ip:$kind:$version
    set ::ip_defaults($kind) {}
    foreach {name pattern default} $settings {
        property $kind CONFIG.$name "^($pattern)$"
        dict set ::ip_defaults($kind) $name $default
    }
    set ::ip_pins($kind) $pins
}

proc numbered {numbers template} {
    join [lmap n $numbers {string map [list # $n] $template}]
}

ip_definition processing_system7 5.5 [concat {
    preset ZedBoard {} PCW_USE_M_AXI_GP0 0|1 1
    PCW_FPGA0_PERIPHERAL_FREQMHZ {[\d.]+} 50 PCW_UART_PERIPHERAL_FREQMHZ {\d+} 100
} [numbered {0 1 2 3} {PCW_USE_S_AXI_HP# 0|1 0}]] {
    set pins {FCLK_CLK0 out FCLK_RESET0_N out M_AXI_GP0_ACLK in M_AXI_GP0 {master axi M_AXI_GP0_ACLK}}
    foreach n {0 1 2 3} {
        if {[set PCW_USE_S_AXI_HP$n]} {
            lappend pins S_AXI_HP${n}_ACLK in S_AXI_HP$n [list slave axi S_AXI_HP${n}_ACLK]
        }
    }
    return $pins
}

ip_definition zynq_ultra_ps_e 3.5 [concat {
    PSU__FPGA_PL0_ENABLE 0|1 1 PSU__CRL_APB__PL0_REF_CTRL__SRCSEL IOPLL|RPLL|DPLL RPLL
    PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ {[\d.]+} 100 PSU__CRL_APB__UART0_REF_CTRL__FREQMHZ {\d+} 100
} [numbered {0 1 2} {PSU__USE__M_AXI_GP# 0|1 1}] [numbered {2 3 4 5} {PSU__USE__S_AXI_GP# 0|1 0}]] {
    set pins {pl_clk0 out pl_resetn0 out}
    foreach n {0 1 2} port {HPM0_FPD HPM1_FPD HPM0_LPD} {
        set clock maxi[string tolower $port]_aclk
        if {[set PSU__USE__M_AXI_GP$n]} {lappend pins $clock in M_AXI_$port [list master axi $clock]}
    }
    foreach n {0 1 2 3} {
        if {[set PSU__USE__S_AXI_GP[expr {$n + 2}]]} {
            lappend pins saxihp${n}_fpd_aclk in S_AXI_HP${n}_FPD [list slave axi saxihp${n}_fpd_aclk]
        }
    }
    return $pins
}

ip_definition proc_sys_reset 5.0 {} {
    return {
        slowest_sync_clk in ext_reset_in in mb_debug_sys_rst optional dcm_locked optional
        peripheral_aresetn {resets slowest_sync_clk} interconnect_aresetn {resets slowest_sync_clk}
    }
}

ip_definition smartconnect 1.0 {NUM_SI {[1-9]|1[0-6]} 2 NUM_MI {[1-9]|1[0-6]} 1 NUM_CLKS 1|2 1} {
    set clocks [lrange {aclk aclk1} 0 $NUM_CLKS-1]
    set pins [concat [numbered $clocks {# in}] {aresetn {reset aclk}}]
    for {set n 0} {$n < $NUM_SI} {incr n} {lappend pins [format S%02d_AXI $n] [list slave axi $clocks]}
    for {set n 0} {$n < $NUM_MI} {incr n} {lappend pins [format M%02d_AXI $n] [list master axi $clocks]}
    return $pins
}

set lite_slave {s_axi_aclk in s_axi_aresetn {reset s_axi_aclk}}

ip_definition axi_timer 2.0 {enable_timer2 0|1 1} {
    concat $::lite_slave {S_AXI {slave lite s_axi_aclk}}
}

ip_definition axi_gpio 2.0 {
    C_IS_DUAL 0|1 0 C_ALL_OUTPUTS 0|1 0 C_ALL_INPUTS_2 0|1 0
    C_GPIO_WIDTH {\d+} 32 C_GPIO2_WIDTH {\d+} 32
} {
    concat $::lite_slave {S_AXI {slave lite s_axi_aclk} gpio_io_o out} \
        [expr {$C_IS_DUAL ? "gpio2_io_i in" : ""}]
}

ip_definition clk_wiz 6.0 {
    PRIMITIVE MMCM|PLL MMCM PRIM_SOURCE No_buffer|Global_buffer {} USE_LOCKED true|false true
    USE_DYN_RECONFIG true|false false INTERFACE_SELECTION Enable_AXI|Enable_DRP Enable_AXI
    CLKOUT1_REQUESTED_OUT_FREQ {[\d.]+} 100
} {
    set pins {clk_in1 in clk_out1 out locked out}
    if {$USE_DYN_RECONFIG} {lappend pins {*}$::lite_slave s_axi_lite {slave lite s_axi_aclk}}
    return $pins
}

ip_definition axi_dma 7.1 {
    c_include_sg 0|1 1 c_sg_include_stscntrl_strm 0|1 1 c_include_s2mm 0|1 1
    c_sg_length_width {[89]|1\d|2[0-6]} 14 c_m_axi_mm2s_data_width 32|64|128 32
    c_m_axis_mm2s_tdata_width 8|16|32|64|128 32 c_mm2s_burst_size 2|4|8|16|32|64|128|256 16
} {
    set pins [list s_axi_lite_aclk in m_axi_mm2s_aclk in axi_resetn {reset s_axi_lite_aclk} \
        S_AXI_LITE {slave lite s_axi_lite_aclk} M_AXI_MM2S {master axi m_axi_mm2s_aclk} \
        M_AXIS_MM2S [list master axis$c_m_axis_mm2s_tdata_width m_axi_mm2s_aclk]]
    if {$c_include_sg} {lappend pins m_axi_sg_aclk in}
    if {$c_include_s2mm} {lappend pins m_axi_s2mm_aclk in}
    return $pins
}

ip_definition axis_clock_converter 1.1 {IS_ACLK_ASYNC 0|1 1} {
    return {
        s_axis_aclk in s_axis_aresetn {reset s_axis_aclk} S_AXIS {slave axis s_axis_aclk}
        m_axis_aclk in m_axis_aresetn {reset m_axis_aclk} M_AXIS {master axis m_axis_aclk}
    }
}

ip_definition xlconstant 1.1 {CONST_WIDTH {\d+} 1 CONST_VAL {\d+} 1} {return {dout out}}

# A Verilog module's pins, with the interfaces that IP integrator infers from their names.
proc module_pins {module} {
    require {[regexp "(?s)module $module \\((.*?)\n\\);" $::verilog -> header]} "there is no module $module"
    set pins {}
    set ports [regexp -all -inline {(input|output) +wire +(?:\[(\d+):0\] )?(\w+)} $header]
    foreach {- direction high name} $ports {
        if {[regexp {^(.*([sm])_axis)_tdata$} $name -> interface side]} {
            set role [dict get {s slave m master} $side]
            dict set pins $interface [list $role axis[expr {$high + 1}] aclk]
        } elseif {[regexp {^(.*s_axi)_awaddr$} $name -> interface]} {
            dict set pins $interface {slave lite aclk}
        } elseif {$name eq "aresetn"} {
            dict set pins $name {reset aclk}
        } else {
            set alone [expr {[regexp {_axis?_} $name] ? "optional" : "in"}]
            dict set pins $name [expr {$direction eq "input" ? $alone : "out"}]
        }
    }
    return $pins
}
