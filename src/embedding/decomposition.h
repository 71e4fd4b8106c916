#pragma once

#include "embedding/problem.h"
#include "embedding/residual_norms.h"
#include "svd/spectrum.h"

namespace duase {

// A vector within a panel or a TallMatrix.
struct Strided {
  double* data;
  std::size_t step;
  double& operator[](std::size_t row) const { return data[step * row]; }
};

// A truncated SVD that holds the vectors of its short side only. Those of the long side are
// formed a few at a time, straight into the output.
class Decomposition {
 public:
  Decomposition(const Problem& problem, int count, const SolverOptions& options,
                Executor& executor);

  // Goes on from a rough decomposition to the first `count` of its values, as `options` ask.
  void sharpen(int count, const SolverOptions& options);

  // The top `count` singular values, zeros included.
  std::vector<double> values() const;
  // For a symmetric matrix, the signs of the nonzero eigenvalues among them.
  const std::vector<int>& signs() const { return signs_; }

  // Fills active rows x d matrices with U sqrt(D) and V sqrt(D), and checks the residuals
  // that the solver could not vouch for.
  // In each dimension the first of the largest left coordinates is positive.
  void write_positions(int d, const std::array<double*, 2>& matrices);

  ResidualNorms residual_norms(const SumsOfSquares& add_squares, bool lacks_diagonal);

 private:
  const Problem& problem_;
  Executor& executor_;
  int count_ = 0;
  double tol_ = 0;
  Gram gram_;
  Spectrum spectrum_;
  Spectrum singular_;  // of a rough, symmetric problem: what the solver can go on from
  std::vector<int> signs_;
};

}  // namespace duase
