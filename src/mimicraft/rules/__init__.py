"""A game's items, costs, times and requirements, as data, by patch."""

from mimicraft.rules.files import patches, rules_for_build, shipped_rules
from mimicraft.rules.items import Item, Rules
from mimicraft.rules.tree import TechTree, tech_tree

__all__ = ["Item", "Rules", "TechTree", "patches", "rules_for_build", "shipped_rules", "tech_tree"]
