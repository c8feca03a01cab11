"""The tiled flow for ECP5: one core is placed in a rectangle, and stamped across the die.

nextpnr packs the core. `tiling` chooses the rectangle, `placer` places the core in it, and
`stamping` makes the copies, which nextpnr routes. `proof` and `retiming` check and time the result.
`plans` strings these steps together.
"""
