// A way to the shore is in metres along the grid's axes.

const float NO_SHORE_M = 1e9;
