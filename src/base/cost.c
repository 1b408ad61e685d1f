/* Fixed-point costs as the numbers that people read and write. */
#include <float.h>

#include <tilelore/base.h>

double tlr_cost_to_steps(tlr_cost cost) {
    double steps = (double)cost / (double)TLR_COST_ONE;
    return cost == TLR_COST_INFINITE ? steps * DBL_MAX : steps; /* infinity, without math.h */
}

tlr_cost tlr_cost_from_steps(double steps) {
    const double most = (double)TLR_MAX_COST;
    double exact = steps * (double)TLR_COST_ONE;
    if (!(exact >= -most && exact <= most)) return TLR_COST_INFINITE;
    tlr_cost whole = (tlr_cost)exact;
    return whole + (tlr_cost)(2 * (exact - (double)whole));
}
