#include "change/distances.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "change/largest_eigenvalue.h"
#include "change/node_histories.h"
#include "change/pair_kernels.h"
#include "core/simd.h"

namespace duase {
namespace {

// Below this share of the slices' own squares, a difference of products has lost too many digits.
constexpr double kCancellation = 1e-5;
// A task compares a block of slices with another, a stretch of nodes at a time. Each row is then
// fetched from memory once for the block, and memory is what limits these loops.
constexpr std::size_t kBlockSlices = 6;
constexpr std::size_t kStretchWords = 16;

// Sums over the rows of two slices A and B. Matrices are width x width, padding included.
class RowSums {
 public:
  explicit RowSums(std::size_t width) : width_(width) {}

  // Adds each column's sum of squares of A - B.
  void add_moves(const SlicePair& pair, double* sums) {
    on_batches(pair, RowChoice::kInEither,
               [&](auto count) DUASE_INLINE { add_column_moves<count>(batch_, width_, sums); });
  }

  // Raises `largest` to the largest squared length of a row of A - B.
  void find_largest_move(const SlicePair& pair, double& largest) {
    on_batches(pair, RowChoice::kInEither, [&](auto count) DUASE_INLINE {
      largest = std::max(largest, largest_move<count>(batch_, width_));
    });
  }

  // Adds A'B, which only the nodes active in both contribute to.
  void add_cross(const SlicePair& pair, double* matrix) {
    on_batches(pair, RowChoice::kInBoth,
               [&](auto) DUASE_INLINE { add_batch(batch_, width_, matrix); });
  }

  // Adds (A - B)'(A - B).
  void add_differences(const SlicePair& pair, double* matrix) {
    std::vector<double> differences(RowBatch::kCapacity * width_);
    on_batches(pair, RowChoice::kInEither, [&](auto) DUASE_INLINE {
      for (std::size_t row = 0; row < batch_.count; ++row) {
        double* difference = &differences[row * width_];
        for (std::size_t i = 0; i < width_; ++i) {
          difference[i] = batch_.first[row][i] - batch_.second[row][i];
        }
        batch_.first[row] = batch_.second[row] = difference;
      }
      add_batch(batch_, width_, matrix);
    });
  }

 private:
  // The kernel is told the number of lanes.
  template <typename Kernel>
  void on_batches(const SlicePair& pair, RowChoice rows, const Kernel& kernel) {
    run_vectorised([&](auto vector) DUASE_INLINE {
      using Lanes = std::integral_constant<int, lanes(decltype(vector)::value)>;
      for_batches(pair, rows, width_, batch_, [&]() DUASE_INLINE { kernel(Lanes()); });
    });
  }

  std::size_t width_;
  RowBatch batch_;
};

class Series {
 public:
  Series(const Positions& positions, const DistanceOptions& options, Executor& executor)
      : options_(options),
        nodes_(static_cast<double>(positions.nodes)),
        store_(positions, options.columns),
        width_(store_.width()),
        slices_(positions.slices),
        squares_(positions.slices),
        centres_(positions.slices) {
    executor.for_each(positions.slices, [&](std::size_t t) {
      slices_[t] = PackedSlice(positions, t, options.scales[t], options.basis, store_);
      if (is_masked()) {
        slices_[t].mark_present(*options.presence, t);
        centres_[t] = slices_[t].centre(width_);
      }
      if (options.norm == Norm::kTwoToInfinity || is_masked()) return;
      squares_[t].resize(width_ * width_);
      RowSums(width_).add_cross(whole(t, t), squares_[t].data());
    });
  }

  // Writes the distances between the blocks of slices that start at `first_s` and `first_t`.
  void compare_blocks(std::size_t first_s, std::size_t first_t, Executor& executor,
                      double* distances) const {
    const std::size_t count = slices_.size();
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t t = first_t; t < std::min(count, first_t + kBlockSlices); ++t) {
      for (std::size_t s = first_s; s < std::min(t, first_s + kBlockSlices); ++s) {
        pairs.emplace_back(s, t);
      }
    }
    std::vector<double> totals(stride() * pairs.size());
    RowSums sums(width_);
    const std::size_t words = slices_[0].words().size();
    for (std::size_t word = 0; word < words; word += kStretchWords) {
      executor.poll();
      double* total = totals.data();
      for (const auto& [s, t] : pairs) {
        const SlicePair pair{&slices_[s], &slices_[t], word, std::min(words, word + kStretchWords)};
        if (options_.norm == Norm::kSpectral) {
          is_masked() ? sums.add_differences(pair, total) : sums.add_cross(pair, total);
        } else if (options_.norm == Norm::kTwoToInfinity) {
          sums.find_largest_move(pair, *total);
        } else {
          sums.add_moves(pair, total);
        }
        total += stride();
      }
    }
    double* total = totals.data();
    for (const auto& [s, t] : pairs) {
      write_distance(s, t, total, distances);
      total += stride();
    }
  }

  // Writes all the distances from the products of the nodes' own rows.
  void compare_by_node(const Positions& positions, Executor& executor, double* distances) const {
    const NodeHistories histories(positions, slices_, width_, executor);
    const bool is_diagonal = options_.norm != Norm::kSpectral;
    executor.for_each(kWholeCall, slices_.size(), [&](std::size_t t) {
      std::vector<double> totals = histories.products_with_earlier(t, is_diagonal);
      for (std::size_t s = 0; s < t; ++s) {
        if (is_diagonal) cross_to_moves(s, t, &totals[s * stride()]);
        write_distance(s, t, &totals[s * stride()], distances);
      }
    });
  }

 private:
  // The room for one pair's totals.
  std::size_t stride() const { return options_.norm == Norm::kSpectral ? width_ * width_ : width_; }

  void write_distance(std::size_t s, std::size_t t, double* total, double* distances) const {
    const std::size_t count = slices_.size();
    const std::size_t index = s * (2 * count - s - 1) / 2 + (t - s - 1);
    double nodes = is_masked() ? static_cast<double>(slices_[s].count_shared(slices_[t])) : nodes_;
    if (nodes == 0) {
      compare_centres(s, t, total);
      nodes = 1;
    }
    if (options_.norm == Norm::kEachColumn) {
      for (std::size_t column = 0; column < options_.columns; ++column) {
        distances[index + count * (count - 1) / 2 * column] = std::sqrt(total[column] / nodes);
      }
    } else {
      distances[index] = std::sqrt(std::max(0.0, squared_distance(s, t, nodes, total)));
    }
  }

  SlicePair whole(std::size_t s, std::size_t t) const {
    return {&slices_[s], &slices_[t], 0, slices_[s].words().size()};
  }

  bool is_masked() const { return options_.presence != nullptr; }

  // The totals for one node that moves from the centre of one slice to that of the other.
  void compare_centres(std::size_t s, std::size_t t, double* total) const {
    for (std::size_t axis = 0; axis < options_.columns; ++axis) {
      const double move = centres_[t][axis] - centres_[s][axis];
      total[options_.norm == Norm::kEachColumn ? axis : 0] += move * move;
    }
  }

  double squared_distance(std::size_t s, std::size_t t, double nodes, double* total) const {
    const std::size_t d = options_.columns;
    if (options_.norm == Norm::kTwoToInfinity) return *total;
    if (options_.norm == Norm::kFrobenius) {
      double squared = std::accumulate(total, total + d, 0.0) / nodes;
      for (std::size_t i = 0; i < d; ++i) squared -= noise(s, t, i * (d + 1));
      return squared;
    }
    if (!is_masked()) cross_to_moment(s, t, total);
    for (std::size_t j = 0; j < d; ++j) {  // Drops the padding, in place.
      for (std::size_t i = 0; i < d; ++i) {
        total[i + d * j] = total[i + width_ * j] - nodes * noise(s, t, i + d * j);
      }
    }
    return largest_eigenvalue(total, d) / nodes;
  }

  // Turns A'B into (A - B)'(A - B).
  void cross_to_moment(std::size_t s, std::size_t t, double* matrix) const {
    double own = 0;
    double remaining = 0;
    for (std::size_t j = 0; j < options_.columns; ++j) {
      for (std::size_t i = 0; i <= j; ++i) {
        const std::size_t upper = i + width_ * j;
        const std::size_t lower = j + width_ * i;
        matrix[upper] = matrix[lower] =
            (squares_[s][upper] + squares_[t][upper]) - (matrix[upper] + matrix[lower]);
      }
      const std::size_t diagonal = j * (width_ + 1);
      own += squares_[s][diagonal] + squares_[t][diagonal];
      remaining += matrix[diagonal];
    }
    if (remaining >= kCancellation * own) return;
    std::fill_n(matrix, width_ * width_, 0.0);
    RowSums(width_).add_differences(whole(s, t), matrix);
  }

  // The same for their diagonals.
  void cross_to_moves(std::size_t s, std::size_t t, double* sums) const {
    bool is_precise = true;
    for (std::size_t j = 0; j < options_.columns; ++j) {
      const double own = squares_[s][j * (width_ + 1)] + squares_[t][j * (width_ + 1)];
      sums[j] = own - 2 * sums[j];
      is_precise = is_precise && sums[j] >= kCancellation * own;
    }
    if (is_precise) return;
    std::fill_n(sums, width_, 0.0);
    RowSums(width_).add_moves(whole(s, t), sums);
  }

  double noise(std::size_t s, std::size_t t, std::size_t entry) const {
    if (options_.noise == nullptr) return 0;
    const std::size_t size = options_.columns * options_.columns;
    return options_.noise[entry + size * s] + options_.noise[entry + size * t];
  }

  DistanceOptions options_;
  double nodes_;
  RowStore store_;
  std::size_t width_;
  std::vector<PackedSlice> slices_;
  std::vector<std::vector<double>> squares_;  // A'A for each slice
  std::vector<std::vector<double>> centres_;
};

}  // namespace

void slice_distances(const Positions& positions, const DistanceOptions& options, Executor& executor,
                     double* distances) {
  const Series series(positions, options, executor);
  const bool has_products = options.presence == nullptr && options.norm != Norm::kTwoToInfinity;
  if (has_products && seldom_share_nodes(positions)) {
    series.compare_by_node(positions, executor, distances);
    return;
  }
  const std::size_t blocks = divide_up(positions.slices, kBlockSlices);
  executor.for_each(kWholeCall, blocks * blocks, [&](std::size_t task) {
    const std::size_t later = task / blocks;
    const std::size_t earlier = task % blocks;
    if (earlier > later) return;
    series.compare_blocks(earlier * kBlockSlices, later * kBlockSlices, executor, distances);
  });
}

std::vector<double> times_squared_distances(const double* distances, double unit,
                                            const std::vector<double>& x, Executor& executor) {
  const double inverse = 1 / unit;
  std::vector<double> product(x.size());
  for (std::size_t first = 0; first < x.size(); ++first) {
    executor.poll();
    const double own = x[first];
    double sum = 0;
    for (std::size_t second = first + 1; second < x.size(); ++second, ++distances) {
      const double squared = (*distances * inverse) * (*distances * inverse);
      sum += squared * x[second];
      product[second] += squared * own;
    }
    product[first] += sum;
  }
  return product;
}

}  // namespace duase
