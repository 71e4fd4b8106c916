#pragma once

#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "network/network.h"

namespace duase {

// Receivers' positions are a sum over layers: Y_t = sum_k A_kt' X_k D^-1. Returns, for each layer,
// the squared Frobenius norm of its term in sum_t weights[t] Y_t. `inverses` is D^-1.
std::vector<double> layer_parts(const NetworkView& network, const Positions& left,
                                const double* inverses, const double* weights, Executor& executor);

}  // namespace duase
