/* The square root of a double, without libm. */
#ifndef TLRI_REAL_SQRT_H
#define TLRI_REAL_SQRT_H

/* Returns 0 unless the value is above 0. */
double tlri_real_sqrt(double value);

#endif
