#include "embedding/embed.h"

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

}  // namespace duase
