#pragma once

#include "svd/lanczos.h"

namespace duase {

// The top `count` singular values with their multiplicities, less those that are zero. The work
// that went into a `rough` spectrum of at least as many is not done again.
Spectrum leading_spectrum(Gram& gram, int count, const SolverOptions& options, Executor& executor,
                          Spectrum rough = {});

// For a symmetric matrix, turns `singular` vectors into the eigenvectors of `spectrum` and returns
// the eigenvalues' signs. The two differ where both s and -s are eigenvalues.
std::vector<int> make_eigenvectors(Gram& gram, const Spectrum& singular, Spectrum& spectrum,
                                   Executor& executor);

}  // namespace duase
