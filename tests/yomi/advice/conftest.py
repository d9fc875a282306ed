from tests.yomi.brawl.conftest import brawl, random_data

__all__ = ["brawl", "random_data"]
