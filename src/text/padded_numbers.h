#pragma once

#include <string>

#include "core/executor.h"

namespace duase {

// Whether a field of a delimited file may be a whole number that R would write otherwise: 007, +7
// or -0. If none is, its columns of whole numbers can be read as such, five times as fast as text.
bool has_padded_numbers(const std::string& path, char separator, Executor& executor);

}  // namespace duase
