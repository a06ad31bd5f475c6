"""Find the strategies in a set of builds: by clustering them, or by labelling them with openings."""
