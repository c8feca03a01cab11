# How the stand-in's commands are declared. Whatever is not declared is an error.

# Scripts run apart from the stand-in's own names, and without what Vivado's Tcl 8.5 lacks.
interp create script
foreach newer {lmap try throw tailcall coroutine} {script hide $newer}

# The steps that have been taken, in order.
set steps {}

proc require {condition complaint} {
    if {![uplevel 1 [list expr $condition]]} {error $complaint}
}

proc fault {name} {
    expr {[info exists ::env(STAND_IN_FAULT)] && $::env(STAND_IN_FAULT) eq $name}
}

# `options` gives each option's values: a list of them, * for any, or {} for a flag.
proc parse {name options words} {
    lassign {} given rest
    while {[llength $words]} {
        set words [lassign $words word]
        if {![string match {-[a-z]*} $word]} {
            lappend rest $word
            continue
        }
        require {[dict exists $options $word]} "$name has no option $word"
        require {![dict exists $given $word]} "$name is given $word twice"
        set allowed [dict get $options $word]
        set value 1
        if {$allowed ne ""} {
            require {[llength $words]} "$name $word needs a value"
            set words [lassign $words value]
            require {$allowed eq "*" || $value in $allowed} "$name $word does not take $value"
        }
        dict set given $word $value
    }
    list $given $rest
}

# Declares a command. `rules` may have: options, required (options), arguments (their names), after
# and before (other commands). `body` sees the arguments by name, and the options in `given`.
proc command {name rules body} {
    set defaults {options {} required {} arguments {} after {} before {}}
    script alias $name invoke $name [dict merge $defaults $rules] $body
}

proc invoke {name rules body args} {
    dict with rules {}
    lassign [parse $name $options $args] given rest
    require {[llength $rest] == [llength $arguments]} "$name takes {$arguments}, not {$rest}"
    foreach option $required {require {[dict exists $given $option]} "$name needs $option"}
    foreach step $after {require {$step in $::steps} "$name must come after $step"}
    foreach step $before {require {$step ni $::steps} "$name must come before $step"}
    set result [apply [list [list given {*}$arguments] $body] $given {*}$rest]
    lappend ::steps $name
    return $result
}

# Vivado reads a file argument as a list, so a bare path with a space falls apart.
proc read_files {paths} {
    set text ""
    foreach path $paths {
        require {[file isfile $path]} "there is no file $path"
        set channel [open $path]
        append text [read $channel]
        close $channel
    }
    return $text
}

# Declares a property of a kind of object, with a pattern for its values. An object is KIND:NAME.
proc property {kind name pattern} {
    set ::property_patterns($kind,$name) $pattern
}

script alias set_property set_properties
proc set_properties {args} {
    require {[llength $args] == 3} "set_property takes {name value object} or -dict, not {$args}"
    lassign $args name value object
    foreach {name value} [expr {$name eq "-dict" ? $value : [list $name $value]}] {
        set key [lindex [split $object :] 0],$name
        require {[info exists ::property_patterns($key)]} "$object has no property $name"
        require {[regexp $::property_patterns($key) $value]} "$name does not take {$value}"
        set ::properties($object,$name) $value
    }
}

proc property_or {object name default} {
    expr {[info exists ::properties($object,$name)] ? $::properties($object,$name) : $default}
}

command get_property {arguments {name object}} {
    require {[info exists ::properties($object,$name)]} "$object has no property $name"
    return $::properties($object,$name)
}
