"""Each named colour, as (dark theme, light theme). Guard is amber, the first armor pool blue, and health green."""

# fmt: off
HEX = {
    "deep":        ("#0d0f13", "#ffffff"),  # behind fields and menus
    "ground":      ("#14161c", "#fbfbfc"),  # the main background
    "panel":       ("#1b1e26", "#f1f2f5"),
    "active":      ("#1f2128", "#f6f3ea"),  # the row of whoever is acting
    "selected":    ("#222c3f", "#dfeafb"),
    "target":      ("#272316", "#fdf1d2"),  # a row that the pending action would reach
    "raised":      ("#2b303d", "#e2e5eb"),
    "line":        ("#282d38", "#dcdfe6"),  # dividers
    "edge":        ("#3a4150", "#bcc3cf"),  # the borders of controls
    "text":        ("#eceef2", "#171a21"),
    "muted":       ("#9ba3b2", "#515968"),
    "faint":       ("#7f8797", "#666e7d"),
    "ink":         ("#14161c", "#14161c"),  # text on a "_fill" colour
    "guard":       ("#f2b138", "#835400"),
    "guard_fill":  ("#f2b138", "#eba624"),
    "guard_lit":   ("#ffc65c", "#f7bb4a"),  # a primary button under the pointer
    "armor":       ("#79b5ff", "#1659b0"),
    "armor_fill":  ("#79b5ff", "#4a92ea"),
    "armor_2":     ("#c5a8ff", "#6a3dc2"),
    "armor_3":     ("#67dbe0", "#08676d"),
    "health":      ("#5fd39a", "#0f6b40"),
    "health_fill": ("#5fd39a", "#2aa86b"),
    "health_bar":  ("#217752", "#8bd9b0"),
    "guard_bar":   ("#866017", "#f3cd7c"),
    "harm_bar":    ("#b02f3f", "#f5a0a8"),
    "temp_bar":    ("#1d6b7d", "#93dbe4"),  # temporary health
    "armor_bar":   ("#31639f", "#a3c8f7"),
    "alert":       ("#ff8a54", "#a63a05"),
    "alert_fill":  ("#ff8a54", "#f9854d"),
    "harm":        ("#ff7480", "#b71f33"),
    "tick_chip":   ("#4b2522", "#fbdcd6"),
    "tick_text":   ("#ffb4a6", "#8f2312"),
    "boon_chip":   ("#173a2c", "#d3f0e0"),
    "curse_chip":  ("#4d1f42", "#fadcf0"),
    "curse_text":  ("#ffb0e0", "#8a1a62"),
    "chip":        ("#362b54", "#e6defa"),
    "chip_text":   ("#d3c4ff", "#4b2b96"),
}
# fmt: on
