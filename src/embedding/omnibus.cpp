#include <algorithm>

#include "embedding/problem.h"
#include "svd/gram.h"

namespace duase {
namespace {

// The matrix is long for its edges, so more lanes would not pay.
constexpr int kLanes = kFewestLanes;

// Calls visit(id, row) for each active row.
template <typename Visit>
void for_each_row(const ActiveSet& set, Executor& executor, const Visit& visit) {
  executor.for_ranges(set.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) visit(set.ids[row], row);
  });
}

// The matrix with blocks (A_a + A_b) / 2. Block a of its product with x is
// (A_a sum_b x_b + sum_b A_b x_b) / 2: one product with the long unfolding and one with the wide.
class Omnibus : public Operator {
 public:
  Omnibus(const NetworkView& network, bool is_symmetric, Executor& executor)
      : size_(network.shape.senders * network.shape.slices()) {
    stacks_[kLeft] = adjacency_problem(stacked(network, kLeft), executor, {kLanes, {}});
    if (!is_symmetric)
      stacks_[kRight] = adjacency_problem(stacked(network, kRight), executor, {kLanes, {}});
    input_ = Panel(kLanes * size_);
    output_ = Panel(kLanes * size_);
  }

  std::size_t size(Side /*side*/) const override { return size_; }
  int lanes() const override { return kLanes; }
  std::size_t cost() const override { return 2 * stacks_[kLeft].matrix->cost(); }
  double magnitude() const override { return stacks_[kLeft].matrix->magnitude(); }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    executor.for_ranges(
        kLanes * size_, kLanes * kRowsPerTask,
        [&](std::size_t begin, std::size_t end) { std::fill(y + begin, y + end, 0); });
    for (const Side stack : {kLeft, kRight}) {
      // For symmetric slices the wide unfolding is the transpose of the long one.
      const bool is_stored = stacks_[stack].matrix != nullptr;
      add_term(stacks_[is_stored ? stack : kLeft], is_stored ? onto : opposite(onto), x, y,
               executor);
    }
  }

 private:
  // A side with one block stands for the sum over all blocks. In both cases, a row with a given
  // id gathers from, or adds to, the rows id, id + ids, id + 2 ids, ... of the whole.
  void add_term(const Problem& stack, Side onto, const double* x, double* y,
                Executor& executor) const {
    const ActiveSet& sources = stack.active[opposite(onto)];
    for_each_row(sources, executor, [&](std::size_t id, std::size_t row) {
      double* const sum = &input_[kLanes * row];
      std::fill_n(sum, kLanes, 0);
      for (; id < size_; id += sources.id_count()) {
        for (int lane = 0; lane < kLanes; ++lane) sum[lane] += x[kLanes * id + lane];
      }
    });
    stack.matrix->multiply(onto, input_.data(), output_.data(), executor);
    const ActiveSet& targets = stack.active[onto];
    for_each_row(targets, executor, [&](std::size_t id, std::size_t row) {
      for (; id < size_; id += targets.id_count()) {
        for (int lane = 0; lane < kLanes; ++lane)
          y[kLanes * id + lane] += output_[kLanes * row + lane] / 2;
      }
    });
  }

  std::size_t size_;
  std::array<Problem, 2> stacks_;
  Panel input_;
  Panel output_;
};

}  // namespace

Problem omnibus_problem(const NetworkView& network, Executor& executor) {
  Problem problem;
  problem.is_symmetric = has_symmetric_slices(network, executor);
  problem.matrix = std::make_unique<Omnibus>(network, problem.is_symmetric, executor);
  problem.active.fill(all_active(network.shape.senders, static_cast<int>(network.shape.slices())));
  return problem;
}

}  // namespace duase
