from tests.yomi.brawl.conftest import brawl, random_data
from tests.yomi.web.conftest import faultless, tab, watched_scripts

__all__ = ["brawl", "faultless", "random_data", "tab", "watched_scripts"]
