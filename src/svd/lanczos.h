#pragma once

#include <vector>

#include "svd/gram.h"
#include "svd/orthogonalise.h"

namespace duase {

struct SolverOptions {
  double tol = 1e-8;
  int max_iterations = 100000;
  // A residual of this much of a value is enough, whatever `tol` asks. For rough surveys.
  double slack = 0;
};

// Singular values, largest first and in the Gram operator's unit, and their short-side vectors.
struct Spectrum {
  std::vector<double> values;
  TallMatrix vectors;
  // A later run finds its vectors beside those of earlier ones, and takes on their errors.
  bool is_from_one_run = true;
  // The block that a rough run would have multiplied next, along which all its residuals lie.
  TallMatrix next_block{};

  int count() const { return static_cast<int>(values.size()); }
};

// The residual that a singular value is converged to. It is never large against the value itself,
// so that small values are right too.
double residual_allowed(double value, double largest, double tol);

// Values up to this are rounding error.
double zero_level(double largest, double tol);

[[noreturn]] void refuse_unconverged(double relative_residual, double tol);

// Block Lanczos with full reorthogonalisation and thick restarts, in the space orthogonal to the
// vectors already `known`. Returns the top `wanted` pairs there, but only as far as one run can
// see: it leaves out zeros, and values so far below the first that squaring blurs them, and it
// may miss copies of a value that is repeated more times than there are lanes.
// It goes on from `rough`, if that has a next block; nothing may then be known.
Spectrum run_lanczos(Gram& gram, const Spectrum& known, Spectrum rough, int wanted,
                     const SolverOptions& options, StartGenerator& generator, Executor& executor);

}  // namespace duase
