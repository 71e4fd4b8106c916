#include "embedding/embed.h"

#include <numeric>

#include "embedding/decomposition.h"

namespace duase {

Embedding embed(const NetworkView& network, int d, double tol, Executor& executor) {
  const Problem problem = adjacency_problem(network, executor);
  Decomposition decomposition(problem, d, {tol}, executor);
  Embedding embedding{decomposition.values(), {}};
  for (const Side side : {kLeft, kRight}) {
    const ActiveSet& set = problem.active[side];
    OwnedPositions& rows = embedding.sides[side];
    rows = {static_cast<std::size_t>(set.nodes), d, std::vector<double>(set.starts.size()),
            std::vector<int>(set.size()), std::vector<double>(set.size() * d)};
    set.describe(rows.offsets.data(), rows.row_nodes.data());
  }
  decomposition.write_positions(
      d, {embedding.sides[kLeft].values.data(), embedding.sides[kRight].values.data()});
  return embedding;
}

std::vector<double> embed(const NetworkView& network, int d, double tol, Executor& executor,
                          double* left, double* right) {
  const Embedding embedding = embed(network, d, tol, executor);
  for (const Side side : {kLeft, kRight}) {
    const Positions positions = embedding.sides[side].view();
    std::vector<int> nodes(positions.nodes);
    std::vector<int> slices(positions.slices);
    std::iota(nodes.begin(), nodes.end(), 0);
    std::iota(slices.begin(), slices.end(), 0);
    double* const array = side == kLeft ? left : right;
    std::fill_n(array, nodes.size() * slices.size() * d, 0.0);
    fill_array(positions, nodes, slices, executor, array);
  }
  return embedding.values;
}

}  // namespace duase
