"""The arena's combat. Kernels and their helpers share this folder, so that a change to one renews all."""
