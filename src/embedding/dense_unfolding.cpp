// A dense unfolding is cut across its long side into parts. A thread makes both products with a
// part while that is in its cache, and threads exchange only short vectors.
#include <algorithm>

#include "embedding/row_index.h"
#include "embedding/runs.h"
#include "embedding/unfolding.h"
#include "svd/gram.h"

namespace duase {
namespace {

// With shorter runs, the one pass of a sparse unfolding is faster.
constexpr std::size_t kShortestMeanRun = 32;
constexpr std::size_t kLongRun = 64;
constexpr std::size_t kMostParts = 64;
constexpr std::size_t kPartsWorthShortRuns = 4;
constexpr std::size_t kFewestEdgesPerPart = 1 << 16;
// Each part has a short panel of its own to clear and to add.
constexpr std::size_t kFewestEdgesPerShortRow = 16;

// A tile's columns of a panel fit the first-level cache.
std::size_t tile_columns(int lanes) { return 4096 / lanes; }

// Cuts a range evenly into stretches of at most `longest`, between blocks where that is near.
std::vector<Range> cut(const ActiveSet& set, Range range, std::size_t longest) {
  std::vector<Range> stretches;
  for (std::size_t begin = range.begin; begin < range.end; begin = stretches.back().end) {
    const std::size_t rest = range.end - begin;
    std::size_t end = begin + divide_up(rest, divide_up(rest, longest));
    const std::size_t boundary = end < range.end ? set.block_begin(set.block(end)) : end;
    if (boundary > begin + (end - begin) * 3 / 4) end = boundary;
    stretches.push_back({begin, end});
  }
  return stretches;
}

// `count` ranges of about one length, which end between blocks where that moves them little.
std::vector<Range> share_out(const ActiveSet& set, std::size_t count) {
  std::vector<Range> shares;
  for (std::size_t share = 1, begin = 0; share <= count; ++share) {
    std::size_t end = set.size() * share / count;
    const std::size_t boundary = share < count ? set.block_begin(set.block(end)) : end;
    if (end - boundary < set.size() / count / 2) end = boundary;
    shares.push_back({begin, end});
    begin = end;
  }
  return shares;
}

std::size_t padded(std::size_t cells) { return kGroupCells * divide_up(cells, kGroupCells); }

struct Tile {
  Range rows;
  Range columns;
  std::vector<Run> runs;
  Range cells;
};

class DenseUnfolding : public Unfolding {
 public:
  DenseUnfolding(const NetworkView& network, const ActiveSides& active, const Layout& layout,
                 Executor& executor)
      : Unfolding(network, active, layout), long_side_(opposite(short_side())) {
    lay_out_parts(active);
    const RowIndex index(network, active, executor);
    executor.for_each(parts_.size(), [&](std::size_t part) {
      for (Tile& tile : parts_[part]) measure(tile, index);
    });
    std::size_t cells = 0;
    for (std::vector<Tile>& part : parts_) {
      for (Tile& tile : part) {
        tile.cells = {cells, cells + tile.cells.size()};
        cells = tile.cells.end;
      }
    }
    columns_ = Buffer<std::uint16_t>(cells + kCellsAhead);
    if (network.weights != nullptr) weights_ = Buffer<double>(cells + kCellsAhead);
    short_panels_ = Panel(parts_.size() * short_length());
    executor.for_each(parts_.size(), [&](std::size_t part) {
      for (const Tile& tile : parts_[part]) {
        fill(tile, network, active[kRight], index);
        executor.poll();
      }
    });
  }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    executor.for_each(parts_.size(), [&](std::size_t part) {
      onto == long_side_ ? to_long_side(part, x, y) : to_short_side(part, x);
    });
    if (onto != long_side_) add_short_panels(y, executor);
  }

  void multiply_twice(const double* x, double* between, double* y,
                      Executor& executor) const override {
    executor.for_each(parts_.size(), [&](std::size_t part) {
      to_long_side(part, x, between);
      to_short_side(part, between);
    });
    add_short_panels(y, executor);
  }

 private:
  std::size_t short_length() const { return lanes() * size(short_side()); }

  // A power of two, which threads can share evenly.
  std::size_t count_parts() const {
    const std::size_t least_edges =
        std::max(kFewestEdgesPerPart, kFewestEdgesPerShortRow * size(short_side()));
    std::size_t most = std::min(kMostParts, cost() / least_edges);
    // Narrow parts stay in the cache between the two products, but cut runs short.
    if (long_side_ == kRight) {
      const std::size_t with_long_runs = cost() / (kLongRun * size(kLeft));
      most = std::min(most, std::max(kPartsWorthShortRuns, with_long_runs));
    }
    return power_of_two_up_to(most);
  }

  void lay_out_parts(const ActiveSides& active) {
    shares_ = share_out(active[long_side_], count_parts());
    for (const Range& share : shares_) {
      std::array<Range, 2> ranges;
      ranges[short_side()] = {0, size(short_side())};
      ranges[long_side_] = share;
      std::vector<Tile>& part = parts_.emplace_back();
      for (const Range& columns : cut(active[kRight], ranges[kRight], tile_columns(lanes()))) {
        part.push_back({ranges[kLeft], columns, {}, {}});
      }
    }
  }

  // Lists the tile's runs, and sets how many cells it has.
  static void measure(Tile& tile, const RowIndex& index) {
    const std::vector<RowIndex::Window> windows = index.windows(tile.columns);
    tile.runs.reserve(tile.rows.size());
    for (std::size_t row = tile.rows.begin; row < tile.rows.end; ++row) {
      std::size_t length = 0;
      for (const RowIndex::Window& window : windows) length += index.edges(row, window).size();
      if (length == 0) continue;
      tile.runs.push_back(
          {static_cast<std::uint32_t>(row - tile.rows.begin), static_cast<std::uint32_t>(length)});
      tile.cells.end += padded(length);
    }
  }

  void fill(const Tile& tile, const NetworkView& network, const ActiveSet& receivers,
            const RowIndex& index) {
    const std::vector<RowIndex::Window> windows = index.windows(tile.columns);
    // Were it not volatile, the compiler would gather each group through the stack, which stalls.
    volatile std::uint16_t* const columns = columns_.data();
    double* const weights = weights_.data();
    const int* const to = network.to;
    const double* const edge_weights = network.weights;
    const std::size_t corner = tile.columns.begin;
    const std::size_t step = lanes();
    const std::size_t all_edges = network.edges();
    // Too many slices are read at once for the processor to follow them.
    constexpr std::size_t kEdgesAhead = 96;
    std::size_t cell = tile.cells.begin;
    for (const Run& run : tile.runs) {
      const std::size_t row = tile.rows.begin + run.row;
      const std::size_t end = cell + padded(run.length);
      for (const RowIndex::Window& window : windows) {
        const BlockPositions block = receivers.block_positions(window.time);
        const Range edges = index.edges(row, window);
        const std::size_t shift = cell - edges.begin;
        const auto copy = [&](std::size_t edge, std::size_t count) DUASE_INLINE {
          block.specialise([&](const auto& positions) DUASE_INLINE {
#pragma GCC unroll 8
            for (std::size_t i = 0; i < count; ++i) {
              columns[edge + shift + i] =
                  static_cast<std::uint16_t>(step * (positions[to[edge + i] - 1] - corner));
            }
          });
          __builtin_prefetch(to + std::min(all_edges, edge + kEdgesAhead));
          if (weights == nullptr) return;
          __builtin_prefetch(edge_weights + std::min(all_edges, edge + kEdgesAhead));
          __builtin_prefetch(weights + (edge + shift + kEdgesAhead));
          std::memcpy(weights + (edge + shift), edge_weights + edge, count * sizeof(double));
        };
        // Whole groups make the loop's end easier to predict. What they add is overwritten.
        const std::size_t limit = std::min(all_edges, edges.begin + (tile.cells.end - cell));
        std::size_t edge = edges.begin;
        for (; edge < edges.end && edge + kGroupCells <= limit; edge += kGroupCells) {
          copy(edge, kGroupCells);
        }
        if (edge < edges.end) copy(edge, edges.end - edge);
        cell += edges.size();
      }
      for (; cell < end; ++cell) {
        // Any column will do, but padding that all went to one would wait on itself.
        columns[cell] = static_cast<std::uint16_t>(step * (cell & (tile.columns.size() - 1)));
        if (weights != nullptr) weights[cell] = 0;
      }
    }
  }

  void to_long_side(std::size_t part, const double* x, double* y) const {
    std::fill(y + lanes() * shares_[part].begin, y + lanes() * shares_[part].end, 0.0);
    for (const Tile& tile : parts_[part]) add_product(tile, long_side_, x, y);
  }

  void to_short_side(std::size_t part, const double* x) const {
    double* const y = &short_panels_[part * short_length()];
    std::fill_n(y, short_length(), 0.0);
    for (const Tile& tile : parts_[part]) add_product(tile, short_side(), x, y);
  }

  void add_short_panels(double* y, Executor& executor) const {
    const std::size_t length = short_length();
    executor.for_ranges(length, lanes() * kRowsPerTask, [&](std::size_t begin, std::size_t end) {
      std::copy(&short_panels_[begin], &short_panels_[end], y + begin);
      for (std::size_t part = 1; part < parts_.size(); ++part) {
        const double* const panel = &short_panels_[part * length];
        for (std::size_t index = begin; index < end; index += kFewestLanes) {
          Vector<kFewestLanes> term;
          load(term, panel + index);
          add_to(y + index, term);
        }
      }
    });
  }

  void add_product(const Tile& tile, Side onto, const double* x, double* y) const {
    x += lanes() * (onto == kLeft ? tile.columns : tile.rows).begin;
    y += lanes() * (onto == kLeft ? tile.rows : tile.columns).begin;
    with_lanes(lanes(), [&](auto width) DUASE_INLINE {
      with_constant(onto == kLeft, [&](auto is_left) DUASE_INLINE {
        with_constant(weights_.data() != nullptr, [&](auto is_weighted) DUASE_INLINE {
          constexpr Side kOnto = decltype(is_left)::value ? kLeft : kRight;
          multiply_runs<decltype(width)::value, kOnto, is_weighted>(
              tile.runs.data(), tile.runs.data() + tile.runs.size(),
              columns_.data() + tile.cells.begin,
              is_weighted ? weights_.data() + tile.cells.begin : nullptr, x, y);
        });
      });
    });
  }

  Side long_side_;
  std::vector<Range> shares_;  // each part's, of the long side
  std::vector<std::vector<Tile>> parts_;
  Buffer<std::uint16_t> columns_;
  Buffer<double> weights_;
  Panel short_panels_;  // each part's share of a product
};

}  // namespace

bool is_dense(const NetworkView& network, const ActiveSides& active) {
  const std::size_t rows = active[kLeft].size();
  const std::size_t runs = rows * divide_up(active[kRight].size(), tile_columns(kWideLanes));
  // The first keeps a RowIndex smaller than the network.
  return network.edges() >= std::max(network.shape.times * rows, kShortestMeanRun * runs);
}

std::unique_ptr<Operator> dense_unfolding(const NetworkView& network, const ActiveSides& active,
                                          const Layout& layout, Executor& executor) {
  return std::make_unique<DenseUnfolding>(network, active, layout, executor);
}

}  // namespace duase
