#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "embedding/problem.h"
#include "svd/gram.h"

namespace duase {
namespace {

void scale_rows(const double* source, int lanes, const std::vector<double>& scales, double* target,
                Executor& executor) {
  executor.for_ranges(scales.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t index = lanes * row; index < lanes * (row + 1); ++index) {
        target[index] = source[index] * scales[row];
      }
    }
  });
}

// diag(left scales) A diag(right scales)
class Scaled : public Operator {
 public:
  Scaled(std::unique_ptr<Operator> matrix, SideValues scales)
      : matrix_(std::move(matrix)),
        scales_(std::move(scales)),
        scaled_input_(matrix_->lanes() * std::max(matrix_->size(kLeft), matrix_->size(kRight))) {}

  std::size_t size(Side side) const override { return matrix_->size(side); }
  int lanes() const override { return matrix_->lanes(); }
  std::size_t cost() const override { return matrix_->cost(); }
  double magnitude() const override { return 1; }
  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    scale_rows(x, lanes(), scales_[opposite(onto)], scaled_input_.data(), executor);
    matrix_->multiply(onto, scaled_input_.data(), y, executor);
    scale_rows(y, lanes(), scales_[onto], y, executor);
  }

 private:
  std::unique_ptr<Operator> matrix_;
  SideValues scales_;
  Panel scaled_input_;
};

// 1 / sqrt(sum + mean sum), where the mean counts the empty rows too.
std::vector<double> regularised_scales(const Problem& problem, Side side, Executor& executor) {
  const Operator& matrix = *problem.matrix;
  const int lanes = matrix.lanes();
  const std::vector<double> ones(lanes * matrix.size(opposite(side)), 1);
  const Panel sums(lanes * matrix.size(side));
  matrix.multiply(side, ones.data(), sums.data(), executor);
  std::vector<double> scales(matrix.size(side));
  double mean = 0;
  for (std::size_t row = 0; row < scales.size(); ++row) mean += sums[lanes * row];
  mean /= static_cast<double>(problem.active[side].id_count());
  for (std::size_t row = 0; row < scales.size(); ++row) {
    scales[row] = 1 / std::sqrt(sums[lanes * row] + mean);
  }
  return scales;
}

}  // namespace

void check_laplacian_weights(const NetworkView& network) {
  if (network.weights != nullptr && std::any_of(network.weights, network.weights + network.edges(),
                                                [](double weight) { return weight < 0; })) {
    throw Error(
        "`laplacian = TRUE` needs weights that are not negative, and this network has some.");
  }
}

Problem laplacian_problem(Problem problem, Executor& executor) {
  problem.scales = {regularised_scales(problem, kLeft, executor),
                    regularised_scales(problem, kRight, executor)};
  if (!problem.matrix->rescale(problem.scales, executor)) {
    problem.matrix = std::make_unique<Scaled>(std::move(problem.matrix), problem.scales);
  }
  return problem;
}

}  // namespace duase
