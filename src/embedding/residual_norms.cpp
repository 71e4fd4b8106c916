// What each number of dimensions leaves of the rows and columns, from which d is chosen.
#include "embedding/residual_norms.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/simd.h"
#include "embedding/decomposition.h"
#include "embedding/unfolding.h"

namespace duase {
namespace {

// Neighbours often add to one row, and each would wait for the last. So several stretches advance
// together.
template <typename Visit>
void for_each_interleaved(Range edges, const Visit& visit) {
  constexpr std::size_t kStretches = 4;
  const std::size_t length = edges.size() / kStretches;
  for (std::size_t edge = edges.begin; edge < edges.begin + length; ++edge) {
#pragma GCC unroll 4
    for (std::size_t stretch = 0; stretch < kStretches; ++stretch) visit(edge + stretch * length);
  }
  for (std::size_t edge = edges.begin + kStretches * length; edge < edges.end; ++edge) visit(edge);
}

}  // namespace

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
    const BlockPositions& lines = side == kLeft ? rows : columns;
    const int* const ends = side == kLeft ? network.from : network.to;
    const double* const weights = network.weights;
    const double scale = 1 / unit;
    double* const own = sums[side].data();
    const Range edges{network.begin(slice), network.end(slice)};
    lines.specialise([&](const auto& positions) {
      with_constant(is_scaled, [&](auto has_scales) {
        for_each_interleaved(edges, [&](std::size_t edge) DUASE_INLINE {
          double cell = weights != nullptr ? weights[edge] * scale : scale;
          if constexpr (has_scales) {
            cell *= problem.scales[kLeft][rows[network.sender(edge)]] *
                    problem.scales[kRight][columns[network.receiver(edge)]];
          }
          own[positions[ends[edge] - 1]] += cell * cell;
        });
      });
    });
  });
  return sums;
}

namespace {

constexpr std::size_t kMostNodeRanges = 64;
// With fewer of a block's rows in a range of nodes, finding them costs as much as the work.
constexpr std::size_t kFewestRowsPerRange = 256;

// What some rows add to the norms of one dimension.
struct Tally {
  std::array<double, 2> met{};      // for each side, the squared local norm
  std::array<double, 2> largest{};  // and the largest sum of squares that is left
  double diagonal = 0;
};

// A singular value, and its unit vector on each side: `scales` times `vectors`.
struct Dimension {
  double value;
  std::array<Strided, 2> vectors;
  std::array<double, 2> scales;
};

// The rows of both sides, as dimensions are taken out of them in turn.
class Remainder {
 public:
  Remainder(const ActiveSides& active, SideValues squares, bool lacks_diagonal)
      : active_(active), squares_(std::move(squares)), lacks_diagonal_(lacks_diagonal) {
    const std::size_t rows = active[kLeft].size() + active[kRight].size();
    const std::size_t blocks = active[kLeft].blocks + active[kRight].blocks;
    ranges_ = power_of_two_up_to(
        std::clamp<std::size_t>(rows / blocks / kFewestRowsPerRange, 2, kMostNodeRanges));
    for (const Side side : {kLeft, kRight}) {
      freedom_[side].assign(active[side].size(), 1);
      if (lacks_diagonal) lengths_[side].resize(active[side].size());
    }
  }

  std::vector<Tally> take_out(const std::vector<Dimension>& dimensions, Executor& executor) {
    const std::size_t count = dimensions.size();
    std::vector<Tally> tallies(ranges_ * count);
    executor.for_each(ranges_, [&](std::size_t range) {
      const std::vector<Tally> own = take_out_of_nodes(dimensions, range);
      std::copy(own.begin(), own.end(), &tallies[count * range]);
    });
    for (std::size_t at = count; at < tallies.size(); ++at) {
      Tally& total = tallies[at % count];
      total.diagonal += tallies[at].diagonal;
      for (const Side side : {kLeft, kRight}) {
        total.met[side] += tallies[at].met[side];
        total.largest[side] = std::max(total.largest[side], tallies[at].largest[side]);
      }
    }
    tallies.resize(count);
    return tallies;
  }

 private:
  // In a network without loops, the product of a node's lengths on both sides stands in for the
  // loop that it cannot have.
  std::vector<Tally> take_out_of_nodes(const std::vector<Dimension>& dimensions,
                                       std::size_t range) {
    std::vector<Tally> tallies(dimensions.size());
    std::vector<SideValues> by_node(dimensions.size());
    for (const Side side : {kLeft, kRight}) {
      const ActiveSet& set = active_[side];
      const Range nodes{set.nodes * range / ranges_, set.nodes * (range + 1) / ranges_};
      for (SideValues& sums : by_node) sums[side].resize(lacks_diagonal_ ? nodes.size() : 0);
      for (int block = 0; block < set.blocks; ++block) {
        const BlockPositions positions = set.block_positions(block);
        for (std::size_t j = 0; j < dimensions.size(); ++j) {
          Range rows{positions[nodes.begin], positions[nodes.end]};
          if (lacks_diagonal_) {
            add_lengths(dimensions[j], side, rows, positions.first_id + nodes.begin,
                        by_node[j][side].data());
          }
          run_vectorised([&](auto width) DUASE_INLINE {
            take_out_of_rows<width>(dimensions[j], side, rows, tallies[j]);
            take_out_of_rows<1>(dimensions[j], side, rows, tallies[j]);
          });
        }
      }
    }
    for (std::size_t j = 0; j < dimensions.size(); ++j) {
      const auto& [left, right] = by_node[j];
      tallies[j].diagonal = std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    }
    return tallies;
  }

  // Gives each node its sum of the unit vector times the lengths of its positions so far.
  void add_lengths(const Dimension& dimension, Side side, Range rows, std::size_t first_id,
                   double* by_node) {
    const Strided vector = dimension.vectors[side];
    const double scale = dimension.scales[side];
    const double value = dimension.value;
    double* const lengths = lengths_[side].data();
    const std::uint32_t* const ids = active_[side].ids.data();
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const double entry = scale * vector[row];
      by_node[ids[row] - first_id] += entry * std::sqrt(lengths[row]);
      lengths[row] += value * entry * entry;
    }
  }

  // Takes the rows kCount at a time, and leaves the rest in `rows`. Earlier dimensions fitted some
  // of a row's noise too, nearly all of it for a hub, so its residual is divided by one minus its
  // leverage, as in regression.
  template <int kCount>
  DUASE_INLINE void take_out_of_rows(const Dimension& dimension, Side side, Range& rows,
                                     Tally& tally) {
    using Values = Vector<kCount>;
    const auto raise = [](Values& values, const Values& least)
                           DUASE_INLINE { values = values > least ? values : least; };
    const Strided vector = dimension.vectors[side];
    const double scale = dimension.scales[side];
    const double square = dimension.value * dimension.value;
    double* const squares = squares_[side].data();
    double* const freedoms = freedom_[side].data();
    Values met = {};
    Values largest = {};
    std::size_t row = rows.begin;
    for (const std::size_t end = rows.end; row + kCount <= end; row += kCount) {
      Values share = {};
#pragma GCC unroll 8
      for (int i = 0; i < kCount; ++i) share[i] = vector[row + i];
      share = (scale * share) * (scale * share);
      Values left;
      Values freedom;
      load(left, squares + row);
      load(freedom, freedoms + row);
      store(Values(freedom - share), freedoms + row);
      store(Values(left - square * share), squares + row);
      raise(largest, left - square * share);
      raise(left, Values{});
      raise(freedom, share + DBL_MIN);
      met += left * share / freedom;
    }
    rows.begin = row;
    tally.met[side] += sum_of_lanes<kCount>(met);
    for (int i = 0; i < kCount; ++i)
      tally.largest[side] = std::max(tally.largest[side], +largest[i]);
  }

  const ActiveSides& active_;
  SideValues squares_;  // the sums that are left
  SideValues freedom_;  // one minus the leverages
  SideValues lengths_;  // of the positions, squared
  bool lacks_diagonal_;
  std::size_t ranges_;  // of nodes, one for each task
};

}  // namespace

ResidualNorms Decomposition::residual_norms(const SumsOfSquares& add_squares, bool lacks_diagonal) {
  const double unit = gram_.unit();
  SideValues squares = add_squares(unit);
  const auto pairs = 2 * static_cast<std::size_t>(count_);
  ResidualNorms norms{std::vector<double>(pairs + 2), std::vector<double>(pairs),
                      std::vector<double>(count_),    gram_.side(),
                      squares[gram_.side()],          spectrum_.vectors.part(0, spectrum_.count())};
  for (double& norm : norms.short_norms) norm = std::sqrt(norm) * unit;
  for (const Side side : {kLeft, kRight}) {
    const double largest = *std::max_element(squares[side].begin(), squares[side].end());
    norms.largest[side] = std::sqrt(largest) * unit;
  }
  Remainder remainder(problem_.active, std::move(squares), lacks_diagonal);
  const int lanes = gram_.lanes();
  const auto step = static_cast<std::size_t>(lanes);
  for (int first = 0; first < spectrum_.count(); first += lanes) {
    const Columns vectors =
        spectrum_.vectors.part(first, std::min(lanes, spectrum_.count() - first));
    double* const images = gram_.to_long_side(vectors);
    std::vector<Dimension> dimensions;
    for (int j = 0; j < vectors.count; ++j) {
      const double value = spectrum_.values[first + j];
      Dimension own{value, {Strided{vectors[j], 1}, Strided{images + j, step}}, {1, 1 / value}};
      if (gram_.side() == kRight) {
        std::swap(own.vectors[kLeft], own.vectors[kRight]);
        std::swap(own.scales[kLeft], own.scales[kRight]);
      }
      dimensions.push_back(own);
    }
    std::size_t at = first;
    for (const Tally& tally : remainder.take_out(dimensions, executor_)) {
      for (const Side side : {kLeft, kRight}) {
        norms.local[2 * at + side] = std::sqrt(tally.met[side]) * unit;
        norms.largest[2 * at + 2 + side] = std::sqrt(tally.largest[side]) * unit;
      }
      norms.diagonal[at++] = unit * tally.diagonal;
    }
  }
  return norms;
}

}  // namespace duase
