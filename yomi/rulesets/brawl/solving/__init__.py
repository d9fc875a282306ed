"""From the rules to a table of values. Start at `solve`.

`budget` sizes a brawl and cuts it to fit, `boards` and `gauge` turn it into a game of attrition,
`solution` reads the result, and `ahead` keeps a live brawl supplied with solutions.
"""
