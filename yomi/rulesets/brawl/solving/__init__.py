"""From the rules to a table of values. Start at `solve`.

`extent` sizes a brawl and fits it to a budget, `boards` and `gauge` turn it into a game of attrition,
`solution` reads the result, and `ahead` keeps a live brawl supplied with solutions.
"""
