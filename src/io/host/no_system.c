/* Stands in for src/io/system in a binding's build, where the host supplies files and decoders. */
#include "io/system/system.h"

const tlri_system_calls tlri_system = {0};
