#include "equality/bootstrap.h"

#include "embedding/embed.h"

namespace duase {
namespace {

// A replicate's statistic is only ranked, so it needs fewer digits than a fit.
constexpr double kTolerance = 1e-4;

double scatter_of(const Network& network, const Replicates& replicates, Executor& executor) {
  if (network.from.empty()) return 0;
  const Shape& shape = network.shape;
  const auto d = static_cast<std::size_t>(replicates.d);
  std::vector<double> left(d * shape.senders * shape.layers);
  std::vector<double> right(d * shape.receivers * shape.times);
  embed(network.view(), replicates.d, kTolerance, executor, left.data(), right.data());
  return replicates.over_times ? slice_scatter(right, shape.times)
                               : slice_scatter(left, shape.layers);
}

}  // namespace

double slice_scatter(const std::vector<double>& positions, std::size_t slices) {
  const std::size_t block = positions.size() / slices;
  const auto count = static_cast<double>(slices);
  std::vector<double> mean(block);
  for (std::size_t i = 0; i < positions.size(); ++i) mean[i % block] += positions[i] / count;
  double scatter = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const double deviation = positions[i] - mean[i % block];
    scatter += deviation * deviation;
  }
  return scatter / count;
}

std::vector<double> bootstrap_scatter(const Sampler& sampler, const Replicates& replicates,
                                      Executor& executor) {
  std::vector<double> scatters(replicates.count);

  executor.for_each(kWholeCall, replicates.count, [&](std::size_t replicate) {
    Executor nested(&executor);
    const Network network = sampler.sample(replicates.first_seed + replicate, nested);
    scatters[replicate] = scatter_of(network, replicates, nested);
  });
  return scatters;
}

}  // namespace duase
