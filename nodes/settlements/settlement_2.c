/* The settlement whose main streets are steady: see TownBrief. */
#include "nodes/settlements/catalogue.h"
#include "nodes/settlements/settlement.h"

const TarnNodeType tarn_settlement_2_type = {"settlement", 2, SETTLEMENT_DESCRIPTION};
