#include "embedding/cross_validation.h"

#include <algorithm>
#include <random>

#include "embedding/embed.h"
#include "svd/operator.h"

namespace duase {
namespace {

constexpr unsigned kOneIn = 10;
constexpr double kHiddenShare = 1.0 / kOneIn;
// Noise in the errors is far larger than this.
constexpr double kTolerance = 1e-4;

std::size_t reverse_edge(const NetworkView& network, std::size_t slice, std::size_t edge) {
  const auto [first, last] = std::equal_range(network.from + network.begin(slice),
                                              network.from + network.end(slice), network.to[edge]);
  return std::lower_bound(network.to + (first - network.from), network.to + (last - network.from),
                          network.from[edge]) -
         network.to;
}

// The two directions of an undirected edge are hidden together, or each would give the other away.
std::vector<bool> choose_hidden(const NetworkView& network, bool is_directed, std::uint64_t seed,
                                Executor& executor) {
  std::mt19937_64 generator(seed);
  std::vector<bool> hidden(network.edges() + 1);
  for (std::size_t slice = 0; slice < network.shape.slices(); ++slice) {
    for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
      const bool is_decided = !is_directed && network.to[edge] < network.from[edge];
      hidden[edge] =
          is_decided ? hidden[reverse_edge(network, slice, edge)] : generator() % kOneIn == 0;
      if (edge % kEdgesPerTask == 0) executor.poll();
    }
  }
  return hidden;
}

Network without_hidden(const NetworkView& network, const std::vector<bool>& hidden, double scale) {
  Network kept{network.shape, {0}, {}, {}, {}};
  for (std::size_t slice = 0; slice < network.shape.slices(); ++slice) {
    for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
      if (hidden[edge]) continue;
      kept.from.push_back(network.from[edge]);
      kept.to.push_back(network.to[edge]);
      kept.weights.push_back(network.weight(edge) * scale);
    }
    kept.offsets.push_back(static_cast<double>(kept.from.size()));
  }
  return kept;
}

}  // namespace

std::vector<double> held_out_errors(const NetworkView& network, int max_d, bool is_directed,
                                    std::uint64_t seed, Executor& executor) {
  const Shape& shape = network.shape;
  const double unit = network.largest_weight;
  const std::vector<bool> hidden = choose_hidden(network, is_directed, seed, executor);
  const Network training = without_hidden(network, hidden, 1 / (1 - kHiddenShare) / unit);
  const auto dimensions = static_cast<std::size_t>(max_d);
  std::vector<double> errors(max_d);
  if (training.from.empty()) return errors;
  const Embedding embedding = embed(training.view(), max_d, kTolerance, executor);
  const std::vector<double>& values = embedding.values;
  const Positions left = embedding.sides[kLeft].view();
  const Positions right = embedding.sides[kRight].view();

  // Which empty cells are hidden has no bearing on the fit P, so they add their share of
  // ||P||^2 less its part on the edges, without being visited.
  std::vector<std::vector<double>> by_time(shape.times, errors);
  executor.for_each(shape.times, [&](std::size_t time) {
    std::vector<double> sums(max_d);
    for (int layer = 0; layer < shape.layers; ++layer) {
      const std::size_t slice = shape.slice(layer, static_cast<int>(time));
      for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
        const std::size_t row = left.find(network.sender(edge), layer);
        const std::size_t column = right.find(network.receiver(edge), time);
        const bool is_placed = row < left.rows() && column < right.rows();
        double fitted = 0;
        for (std::size_t j = 0; j < dimensions; ++j) {
          if (is_placed) fitted += left.column(j)[row] * right.column(j)[column];
          const double miss = hidden[edge] ? network.weight(edge) / unit - fitted : 0;
          sums[j] += miss * miss - kHiddenShare * fitted * fitted;
        }
        if (edge % kEdgesPerTask == 0) executor.poll();
      }
    }
    by_time[time] = sums;
  });
  double fitted_squares = 0;
  for (int j = 0; j < max_d; ++j) {
    fitted_squares += values[j] * values[j];
    errors[j] = kHiddenShare * fitted_squares;
    for (const std::vector<double>& sums : by_time) errors[j] += sums[j];
  }
  return errors;
}

}  // namespace duase
