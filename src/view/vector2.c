#include "view/vector2.h"

tlr_point tlri_rotation_by(double degrees) {
    int64_t quarters = tlri_round(degrees / 90);
    double angle = (degrees - (double)quarters * 90) * (TLRI_PI / 180), square = angle * angle;
    double cosine = 1, sine = 1;
    for (int power = 16; power; power -= 2) {
        cosine = 1 - cosine * square / (power * (power - 1));
        sine = 1 - sine * square / (power * (power + 1));
    }
    static const tlr_point right_angles[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return tlri_rotate((tlr_point){cosine, sine * angle}, right_angles[quarters & 3]);
}

double tlri_degrees_of(tlr_point rotation) {
    double x = TLRI_ABS(rotation.x), y = TLRI_ABS(rotation.y);
    if (x + y == 0) return 0;
    /* Reduce to within 22.5 degrees of an axis or a diagonal, where the Taylor series is short. */
    double slope = x > y ? y / x : x / y, degrees = 0;
    if (slope > 0.4142) slope = (slope - 1) / (slope + 1), degrees = 45;
    double series = 0;
    for (int power = 27; power > 0; power -= 2) series = 1.0 / power - series * slope * slope;
    degrees += series * slope * (180 / TLRI_PI);
    if (x <= y) degrees = 90 - degrees;
    if (rotation.x < 0) degrees = 180 - degrees;
    return rotation.y < 0 ? -degrees : degrees;
}
