"""Plots of the input space: a subject becomes a scene, which is painted as a plane or a cube."""
