/* Legs are found apart, and meet at an angle. These bend their ends into one curve.
 *
 * An arm is the part of a leg near a waypoint, as a line that leads away from it. */
#pragma once

#include "nodes/routes/land.h"

typedef struct {
    GArray *line;
    bool loose; /* its far end may take any heading; otherwise its last two points stay */
} TarnArm;

double tarn_arm_reach_m(const TarnLand *land);

/* Sets new lines for both arms, which leave in opposite directions. False if there are none. */
bool tarn_join_arms(const TarnLand *land, const TarnArm arms[2], GArray *lines[2]);

/* A new line for an arm, which leaves along this heading or against it; or NULL. */
GArray *tarn_turn_arm(const TarnLand *land, const TarnArm *arm, double heading);
