#include "equality/dependence.h"

#include <algorithm>
#include <cstddef>

namespace duase {
namespace {

// The sum is |R|^2, for R = sum of w z z', less each cell's own term. Only so many evenly spaced
// rows of R are formed, which bounds the work for each edge.
constexpr std::size_t kMostSampled = 32;
constexpr std::size_t kCellsPerPoll = 1 << 10;

// The used groups whose rows of R are formed, each of which stands for `share` of them.
struct Sample {
  static constexpr int kLeftOut = -1;

  explicit Sample(std::size_t used) : rows(used, kLeftOut) {
    const std::size_t count = std::min(used, kMostSampled);
    share = static_cast<double>(used) / static_cast<double>(count);
    for (std::size_t row = 0; row < count; ++row) {
      slots.push_back((2 * row + 1) * used / (2 * count));
      rows[slots.back()] = static_cast<int>(row);
    }
  }

  std::vector<int> rows;           // by slot
  std::vector<std::size_t> slots;  // by row
  double share;
};

// With values x, levels m and exposures e, R = G - a e' - e a' + b e e'.
struct Sums {
  std::vector<double> products;  // G: of w x x', in the sampled rows
  std::vector<double> crossed;   // a: of w m x
  double levels = 0;             // b: of w m^2
  double own = 0;
  double shuffled_pairs = 0;  // of w w' |z|^2 |z'|^2
};

// `sampled_exposure` is the sum of squared exposures over all rows of R, as the sample gives it.
Sums add_up(const CellIndex& index, const CellBatches& cells, const UsedGroups& used,
            const Exposure& exposure, const Sample& sample, double sampled_exposure,
            Executor& executor) {
  Sums sums{std::vector<double>(sample.slots.size() * used.size()),
            std::vector<double>(used.size())};
  double earlier = 0;
  std::size_t visited = 0;
  const auto add = [&](const RowCell& own) {
    const auto& [cell, level, squares, weight] = own;
    if (++visited % kCellsPerPoll == 0) executor.poll();
    double sampled_squares = level * level * sampled_exposure;
    for (const auto* value = cell.begin; value != cell.end; ++value) {
      const std::size_t group = index.group(cell, *value);
      sums.crossed[used.slot(group)] += weight * level * value->weight;
      const int row = sample.rows[used.slot(group)];
      if (row == Sample::kLeftOut) continue;
      sampled_squares +=
          sample.share * value->weight * (value->weight - 2 * level * exposure[group]);
      double* const products = &sums.products[row * used.size()];
      for (const auto* other = cell.begin; other != cell.end; ++other) {
        products[used.slot(index.group(cell, *other))] += weight * value->weight * other->weight;
      }
    }
    sums.levels += weight * level * level;
    sums.own += weight * weight * squares * sampled_squares;
    sums.shuffled_pairs += 2 * earlier * weight * squares;
    earlier += weight * squares;
  };
  cells([&](const std::vector<RowCell>& batch) { std::for_each(batch.begin(), batch.end(), add); });
  return sums;
}

}  // namespace

double variance_ratio(const CellIndex& index, const CellBatches& cells, const UsedGroups& used,
                      const Exposure& exposure, Executor& executor) {
  const auto freedom = static_cast<double>(exposure.size() - 1);
  if (freedom == 1) return 1;
  const Sample sample(used.size());
  UnusedGroups unused(exposure);
  std::vector<double> e(used.size());
  for (std::size_t slot = 0; slot < e.size(); ++slot) e[slot] = unused.remove(used.group(slot));
  double sampled_exposure = unused.squares();
  for (const std::size_t slot : sample.slots) sampled_exposure += sample.share * e[slot] * e[slot];
  const Sums sums = add_up(index, cells, used, exposure, sample, sampled_exposure, executor);

  // Row s of R is G_s - a_s e - e_s u, where u = a - b e. For an unused s, that is -e_s u.
  std::vector<double> u(used.size());
  double u_squares = unused.squares() * sums.levels * sums.levels;
  for (std::size_t slot = 0; slot < u.size(); ++slot) {
    u[slot] = sums.crossed[slot] - sums.levels * e[slot];
    u_squares += u[slot] * u[slot];
  }
  double squares = unused.squares() * u_squares;
  const double* product = sums.products.data();
  for (const std::size_t s : sample.slots) {
    double row_squares = unused.squares() * u[s] * u[s];
    for (std::size_t t = 0; t < u.size(); ++t) {
      const double entry = *product++ - sums.crossed[s] * e[t] - e[s] * u[t];
      row_squares += entry * entry;
    }
    squares += sample.share * row_squares;
  }
  return std::clamp(freedom * (squares - sums.own) / sums.shuffled_pairs, 0.0, freedom);
}

}  // namespace duase
