// What each number of dimensions leaves of the rows and columns, from which d is chosen.
#include "embedding/residual_norms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/simd.h"
#include "embedding/decomposition.h"

namespace duase {
namespace {

// Of each active row and column of the problem's matrix, divided by `unit`.
SideValues sums_of_squares(const NetworkView& network, const Problem& problem, double unit,
                           Executor& executor) {
  const ActiveSides& active = problem.active;
  const bool is_scaled = !problem.scales[kLeft].empty();
  SideValues sums{std::vector<double>(active[kLeft].size()),
                  std::vector<double>(active[kRight].size())};
  if (!problem.filled_squares[kLeft].empty()) sums = problem.filled_squares;
  for_each_block(network, executor, [&](Side side, int layer, int time) {
    const std::size_t slice = network.shape.slice(layer, time);
    const BlockPositions rows = active[kLeft].block_positions(layer);
    const BlockPositions columns = active[kRight].block_positions(time);
    const std::size_t end = network.end(slice);
    const double scale = 1 / unit;
    double* const own = sums[side].data();
    with_constant(side == kLeft, [&](auto is_left) {
      for (std::size_t edge = network.begin(slice); edge < end; ++edge) {
        const auto row = [&] { return rows[network.sender(edge)]; };
        const auto column = [&] { return columns[network.receiver(edge)]; };
        double cell = network.weight(edge) * scale;
        if (is_scaled) cell *= problem.scales[kLeft][row()] * problem.scales[kRight][column()];
        own[is_left ? row() : column()] += cell * cell;
      }
    });
  });
  return sums;
}

// The rows of one side, as dimensions are taken out of them one at a time.
class Remainder {
 public:
  explicit Remainder(std::vector<double> squares)
      : squares_(std::move(squares)),
        freedom_(squares_.size(), 1),
        largest_(*std::max_element(squares_.begin(), squares_.end())) {}

  double largest() const { return std::sqrt(std::max(0.0, largest_)); }

  // Takes out the dimension whose unit vector is `scale` times `vector`, and returns the local norm
  // that it met. Earlier dimensions fitted some of a row's noise too, nearly all of it for a hub,
  // so its residual is divided by one minus its leverage, as in regression.
  double take_out(double value, const Strided& vector, double scale) {
    double met = 0;
    double largest = 0;
    for (std::size_t row = 0; row < squares_.size(); ++row) {
      const double share = scale * vector[row] * scale * vector[row];
      if (share > 0) met += std::max(0.0, squares_[row]) * share / std::max(share, freedom_[row]);
      squares_[row] -= value * value * share;
      freedom_[row] -= share;
      largest = std::max(largest, squares_[row]);
    }
    largest_ = largest;
    return std::sqrt(met);
  }

 private:
  std::vector<double> squares_;
  std::vector<double> freedom_;
  double largest_;
};

// The lengths of one side's positions, as dimensions are added. In a network without loops, the
// product of a node's lengths on both sides stands in for the loop that it cannot have.
class Lengths {
 public:
  explicit Lengths(const ActiveSet& rows) : rows_(rows), squares_(rows.size()) {}

  // Adds a dimension, and returns each node's sum of its unit vector times the lengths before.
  std::vector<double> add(double value, const Strided& vector, double scale) {
    std::vector<double> sums(rows_.nodes);
    for (int block = 0; block < rows_.blocks; ++block) {
      const std::size_t first_id = sums.size() * block;
      for (std::size_t row = rows_.block_begin(block); row < rows_.block_end(block); ++row) {
        const double entry = scale * vector[row];
        sums[rows_.ids[row] - first_id] += entry * std::sqrt(squares_[row]);
        squares_[row] += value * entry * entry;
      }
    }
    return sums;
  }

 private:
  const ActiveSet& rows_;
  std::vector<double> squares_;
};

}  // namespace

ResidualNorms Decomposition::residual_norms(const NetworkView& network, bool lacks_diagonal) {
  const double unit = gram_.unit();
  SideValues squares = sums_of_squares(network, problem_, unit, executor_);
  const auto pairs = 2 * static_cast<std::size_t>(count_);
  ResidualNorms norms{std::vector<double>(pairs + 2), std::vector<double>(pairs),
                      std::vector<double>(count_),    gram_.side(),
                      squares[gram_.side()],          spectrum_.vectors.part(0, spectrum_.count())};
  for (double& norm : norms.short_norms) norm = std::sqrt(norm) * unit;
  std::array<Remainder, 2> sides{Remainder(std::move(squares[kLeft])),
                                 Remainder(std::move(squares[kRight]))};
  std::vector<Lengths> lengths;
  if (lacks_diagonal) {
    for (const ActiveSet& rows : problem_.active) lengths.emplace_back(rows);
  }
  for (const Side side : {kLeft, kRight}) norms.largest[side] = sides[side].largest() * unit;
  const int lanes = gram_.lanes();
  const auto step = static_cast<std::size_t>(lanes);
  for (int first = 0; first < spectrum_.count(); first += lanes) {
    const Columns vectors =
        spectrum_.vectors.part(first, std::min(lanes, spectrum_.count() - first));
    double* const images = gram_.to_long_side(vectors);
    for (int j = 0; j < vectors.count; ++j) {
      const double value = spectrum_.values[first + j];
      const auto pair = 2 * static_cast<std::size_t>(first + j);
      SideValues by_node;
      executor_.for_each(2, [&](std::size_t side) {
        const bool is_short = side == gram_.side();
        const Strided vector = is_short ? Strided{vectors[j], 1} : Strided{images + j, step};
        const double scale = is_short ? 1 : 1 / value;
        if (lacks_diagonal) by_node[side] = lengths[side].add(value, vector, scale);
        norms.local[pair + side] = sides[side].take_out(value, vector, scale) * unit;
        norms.largest[pair + 2 + side] = sides[side].largest() * unit;
      });
      norms.diagonal[first + j] =
          unit * std::inner_product(by_node[kLeft].begin(), by_node[kLeft].end(),
                                    by_node[kRight].begin(), 0.0);
    }
  }
  return norms;
}

}  // namespace duase
