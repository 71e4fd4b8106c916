#include "equality/bootstrap.h"

#include "embedding/embed.h"

namespace duase {
namespace {

// A replicate's statistic is only ranked, so it needs fewer digits than a fit.
constexpr double kTolerance = 1e-4;

double scatter_of(const Network& network, const Replicates& replicates, Executor& executor) {
  if (network.from.empty()) return 0;
  const Embedding embedding = embed(network.view(), replicates.d, kTolerance, executor);
  return slice_scatter(embedding.sides[replicates.over_times ? 1 : 0].view());
}

}  // namespace

double slice_scatter(const Positions& positions) {
  const auto slices = static_cast<double>(positions.slices);
  std::vector<double> unused(positions.nodes, slices);
  for (std::size_t row = 0; row < positions.rows(); ++row) --unused[positions.node(row)];
  double scatter = 0;
  for (int axis = 0; axis < positions.d; ++axis) {
    const double* const column = positions.column(axis);
    std::vector<double> means(positions.nodes);
    for (std::size_t row = 0; row < positions.rows(); ++row) {
      means[positions.node(row)] += column[row] / slices;
    }
    for (std::size_t row = 0; row < positions.rows(); ++row) {
      const double deviation = column[row] - means[positions.node(row)];
      scatter += deviation * deviation;
    }
    for (std::size_t node = 0; node < means.size(); ++node) {
      scatter += unused[node] * means[node] * means[node];
    }
  }
  return scatter / slices;
}

std::vector<double> bootstrap_scatter(const DrawNetwork& draw, const Replicates& replicates,
                                      Executor& executor) {
  std::vector<double> scatters(replicates.count);

  executor.for_each(kWholeCall, replicates.count, [&](std::size_t replicate) {
    Executor nested(&executor);
    const Network network = draw(replicates.first_seed + replicate, nested);
    scatters[replicate] = scatter_of(network, replicates, nested);
  });
  return scatters;
}

}  // namespace duase
