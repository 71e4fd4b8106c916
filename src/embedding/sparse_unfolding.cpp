// A sparse unfolding is cut into tiles, which list their cells. One copy serves both products:
// threads take stripes of the output, so no two write to one place and every sum has a fixed order.
#include <algorithm>
#include <numeric>

#include "embedding/unfolding.h"

namespace duase {
namespace {

// More lanes would save few products, and would push the panels out of the cache.
constexpr int kLanes = kFewestLanes;
// Tiles are as tall as 16 bits allow, and as wide as fits the second-level cache.
constexpr std::size_t kTileRows = 1 << 16;
constexpr unsigned kMostColumnBits = 15;
constexpr unsigned kFewestColumnBits = 8;
// A thread's share of the third-level cache holds this many rows of a panel.
constexpr std::size_t kMostRowsTogether = 1 << 18;
constexpr std::size_t kStripesToShare = 8;
constexpr std::size_t kEdgesWorthAStripe = 1 << 14;

// Counted from the tile's corner.
struct Cell {
  std::uint16_t row;
  std::uint16_t column;
};

// Cells read their source here and there, and each miss would stall on its own. Reading all of it
// in order first is three times as fast, if there are cells enough to use most of them.
// Processors drop prefetch hints that come this thick, so these are real loads.
inline void warm_cache(const volatile double* values, std::size_t count, std::size_t cells) {
  constexpr std::size_t kPerLine = 8;
  if (2 * cells * kPerLine < count) return;
  for (std::size_t index = 0; index < count; index += kPerLine) {
    [[maybe_unused]] const double value = values[index];
  }
}

template <Side kOnto, bool kWeighted>
DUASE_INLINE inline void multiply_cells(const Cell* cells, const double* weights, std::size_t begin,
                                        std::size_t end, const double* x, double* y) {
  const auto multiply_cell = [&](std::size_t index) DUASE_INLINE {
    const std::size_t row = cells[index].row;
    const std::size_t column = cells[index].column;
    Vector<kLanes> term;
    load(term, x + kLanes * (kOnto == kLeft ? column : row));
    if constexpr (kWeighted) term *= weights[index];
    add_to(y + kLanes * (kOnto == kLeft ? row : column), term);
  };
  // The processor does not fetch the cells far enough ahead by itself.
  constexpr std::size_t kCellsPerLine = 16;
  constexpr std::size_t kCellsAhead = 512;
  for (; begin + kCellsPerLine <= end; begin += kCellsPerLine) {
    __builtin_prefetch(cells + std::min(end, begin + kCellsAhead));
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < kCellsPerLine; ++offset) multiply_cell(begin + offset);
  }
  for (; begin < end; ++begin) multiply_cell(begin);
}

class SparseUnfolding : public Unfolding {
 public:
  SparseUnfolding(const NetworkView& network, const ActiveSides& active, Executor& executor)
      : Unfolding(network, active),
        cells_(network.edges()),
        weights_(network.weights != nullptr ? network.edges() : 0) {
    choose_tile_size();
    starts_.resize(stripes(kLeft) * stripes(kRight) + 1);
    const std::size_t across = stripes(kRight);
    executor.for_each(stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> counts(across);
      visit_stripe(network, active, stripe,
                   [&](std::size_t tile, Cell /*cell*/, std::size_t /*edge*/) { ++counts[tile]; });
      std::copy(counts.begin(), counts.end(), &starts_[stripe * across + 1]);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    executor.for_each(stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> next(&starts_[stripe * across], &starts_[(stripe + 1) * across]);
      visit_stripe(network, active, stripe, [&](std::size_t tile, Cell cell, std::size_t edge) {
        const std::size_t index = next[tile]++;
        cells_[index] = cell;
        if (network.weights != nullptr) weights_[index] = network.weights[edge];
      });
    });
  }

  int lanes() const override { return kLanes; }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    const Side from = opposite(onto);
    const std::size_t together = stripes_together(onto);
    executor.for_ranges(stripes(onto), together, [&](std::size_t first, std::size_t end) {
      std::fill(y + kLanes * corner(onto, first), y + kLanes * corner(onto, end), 0.0);
      for (std::size_t across = 0; across < stripes(from); ++across) {
        const auto cells_of = [&](std::size_t stripe) {
          const std::size_t tile =
              onto == kLeft ? stripe * stripes(kRight) + across : across * stripes(kRight) + stripe;
          return Range{starts_[tile], starts_[tile + 1]};
        };
        const double* const source = x + kLanes * corner(from, across);
        // Rows are read in order, which the processor foresees unless they are far apart.
        if (onto == kLeft || together > 1) {
          std::size_t cells = 0;
          for (std::size_t stripe = first; stripe < end; ++stripe) cells += cells_of(stripe).size();
          warm_cache(source, kLanes * (corner(from, across + 1) - corner(from, across)), cells);
        }
        for (std::size_t stripe = first; stripe < end; ++stripe) {
          specialise(onto, [&](auto side, auto is_weighted) DUASE_INLINE {
            multiply_cells<side, is_weighted>(cells_.data(), weights_.data(),
                                              cells_of(stripe).begin, cells_of(stripe).end, source,
                                              y + kLanes * corner(onto, stripe));
          });
        }
      }
    });
  }

 private:
  // Where a tile has too few cells to repay the fetching of its source, the tiles of several
  // stripes share one fetch.
  std::size_t stripes_together(Side onto) const {
    const std::size_t cells_per_tile = divide_up(cost(), stripes(kLeft) * stripes(kRight));
    const std::size_t worthwhile = divide_up(tile_size_[opposite(onto)] / 2 + 1, cells_per_tile);
    return std::max<std::size_t>(1, std::min({worthwhile, kMostRowsTogether / tile_size_[onto],
                                              stripes(onto) / kStripesToShare}));
  }

  std::size_t stripes(Side side) const { return divide_up(size(side), tile_size_[side]); }
  // The first row or column of a stripe, which is also where the one before it ends.
  std::size_t corner(Side side, std::size_t stripe) const {
    return std::min(size(side), stripe * tile_size_[side]);
  }

  void choose_tile_size() {
    const std::size_t shares =
        std::clamp<std::size_t>(cost() / kEdgesWorthAStripe, 1, kStripesToShare);
    // Stripes of rows are of one height, and a multiple of `shares` in number.
    tile_size_[kLeft] = divide_up(size(kLeft), shares * divide_up(size(kLeft), shares * kTileRows));
    while (column_bits_ > kFewestColumnBits && size(kRight) >> column_bits_ < shares / 2) {
      --column_bits_;
    }
    tile_size_[kRight] = std::size_t{1} << column_bits_;
  }

  // Calls visit(tile within the stripe, cell, edge) for the edges in a stripe of rows.
  template <typename Visit>
  void visit_stripe(const NetworkView& network, const ActiveSides& active, std::size_t stripe,
                    const Visit& visit) const {
    const std::size_t first_row = corner(kLeft, stripe);
    const std::size_t end_row = corner(kLeft, stripe + 1);
    const std::size_t column_mask = tile_size_[kRight] - 1;
    const unsigned column_bits = column_bits_;
    const ActiveSet& senders = active[kLeft];
    const int* const from = network.from;
    for (int layer = senders.block(first_row); layer <= senders.block(end_row - 1); ++layer) {
      const BlockPositions rows = senders.block_positions(layer);
      for (int time = 0; time < network.shape.times; ++time) {
        const BlockPositions columns = active[kRight].block_positions(time);
        const std::size_t slice = network.shape.slice(layer, time);
        const auto first_edge_from = [&](std::size_t row) -> std::size_t {
          return std::partition_point(from + network.begin(slice), from + network.end(slice),
                                      [&](int sender) { return rows[sender - 1] < row; }) -
                 from;
        };
        const std::size_t end = first_edge_from(end_row);
        for (std::size_t edge = first_edge_from(first_row); edge < end; ++edge) {
          const std::size_t column = columns[network.receiver(edge)];
          visit(column >> column_bits,
                Cell{static_cast<std::uint16_t>(rows[network.sender(edge)] - first_row),
                     static_cast<std::uint16_t>(column & column_mask)},
                edge);
        }
      }
    }
  }

  unsigned column_bits_ = kMostColumnBits;  // a tile's width is a power of two
  std::array<std::size_t, 2> tile_size_{};
  std::vector<std::size_t> starts_;  // of each tile's cells, row by row
  Buffer<Cell> cells_;
  Buffer<double> weights_;
};

}  // namespace

std::unique_ptr<Operator> sparse_unfolding(const NetworkView& network, const ActiveSides& active,
                                           Executor& executor) {
  return std::make_unique<SparseUnfolding>(network, active, executor);
}

}  // namespace duase
