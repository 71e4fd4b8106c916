// A sparse unfolding whose sides both outgrow the caches is cut into tiles, which list their cells.
// One copy serves both products: threads take stripes of the output, so no two write to one place
// and every sum has a fixed order.
#include <algorithm>
#include <numeric>

#include "embedding/unfolding.h"

namespace duase {
namespace {

constexpr int kLanes = kFewestLanes;
// Beyond this, the sparse layout would miss the cache for nearly every cell.
constexpr std::size_t kMostUntiledRows = 1 << 17;
// With fewer in each long row, the sparse layout gains more by skipping the cells that are alone.
constexpr std::size_t kFewestCellsPerRow = 2;
// Tiles are as tall as 16 bits allow, and as wide as fits the second-level cache.
constexpr std::size_t kTileRows = 1 << 16;
constexpr std::size_t kTileColumns = 1 << 15;
// A thread's share of the third-level cache holds this many rows of a panel.
constexpr std::size_t kMostRowsTogether = 1 << 18;
constexpr std::size_t kStripesToShare = 8;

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
void multiply_cells(const Cell* cells, const double* weights, Range tile, const double* x,
                    double* y) {
  const auto multiply_cell = [&](std::size_t index) DUASE_INLINE {
    const std::size_t row = cells[index].row;
    const std::size_t column = cells[index].column;
    // Rows come in order, but too unevenly for the processor to foresee them.
    constexpr std::size_t kRowsAhead = 128;
    __builtin_prefetch((kOnto == kLeft ? y : x) + kLanes * (row + kRowsAhead));
    Vector<kLanes> term;
    load(term, x + kLanes * (kOnto == kLeft ? column : row));
    if constexpr (kWeighted) term *= weights[index];
    add_to(y + kLanes * (kOnto == kLeft ? row : column), term);
  };
  // Neighbours often add to one row, and each would wait for the last. So several stretches of the
  // cells advance together.
  constexpr std::size_t kStretches = 4;
  // The processor does not fetch the cells far enough ahead by itself.
  constexpr std::size_t kCellsPerLine = 16;
  constexpr std::size_t kCellsAhead = 128;
  const std::size_t length = tile.size() / (kStretches * kCellsPerLine) * kCellsPerLine;
  for (std::size_t first = tile.begin; first < tile.begin + length; first += kCellsPerLine) {
#pragma GCC unroll 4
    for (std::size_t stretch = 0; stretch < kStretches; ++stretch) {
      __builtin_prefetch(cells + std::min(tile.end, first + stretch * length + kCellsAhead));
    }
#pragma GCC unroll 4
    for (std::size_t index = first; index < first + kCellsPerLine; ++index) {
#pragma GCC unroll 4
      for (std::size_t stretch = 0; stretch < kStretches; ++stretch) {
        multiply_cell(index + stretch * length);
      }
    }
  }
  for (std::size_t index = tile.begin + kStretches * length; index < tile.end; ++index) {
    multiply_cell(index);
  }
}

class TiledUnfolding : public Unfolding {
 public:
  TiledUnfolding(const NetworkView& network, const ActiveSides& active, const Layout& layout,
                 Executor& executor)
      : Unfolding(network, active, layout), cells_(network.edges()) {
    if (network.weights != nullptr) weights_ = Buffer<double>(network.edges());
    // Stripes of rows are of one height, and so many that threads can share them evenly.
    const std::size_t shares =
        kStripesToShare * divide_up(size(kLeft), kStripesToShare * kTileRows);
    tile_size_ = {divide_up(size(kLeft), shares), kTileColumns};
    const std::size_t across = stripes(kRight);
    starts_.resize(stripes(kLeft) * across + 1);
    executor.for_each(stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> counts(across);
      visit_stripe(network, active, stripe, executor,
                   [&](std::size_t tile, Cell /*cell*/, std::size_t /*edge*/) { ++counts[tile]; });
      std::copy(counts.begin(), counts.end(), &starts_[stripe * across + 1]);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    executor.for_each(stripes(kLeft), [&](std::size_t stripe) {
      std::vector<std::size_t> next(&starts_[stripe * across], &starts_[(stripe + 1) * across]);
      visit_stripe(network, active, stripe, executor,
                   [&](std::size_t tile, Cell cell, std::size_t edge) {
                     const std::size_t index = next[tile]++;
                     cells_[index] = cell;
                     if (network.weights != nullptr) weights_[index] = network.weights[edge];
                   });
    });
  }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    const Side from = opposite(onto);
    const std::size_t together = stripes_together(onto);
    executor.for_ranges(stripes(onto), together, [&](std::size_t first, std::size_t end) {
      std::fill(y + offset(onto, first), y + offset(onto, end), 0.0);
      for (std::size_t across = 0; across < stripes(from); ++across) {
        const double* const source = x + offset(from, across);
        // Rows are fetched as they come, unless several tiles share them.
        if (onto == kLeft || together > 1) {
          std::size_t cells = 0;
          for (std::size_t stripe = first; stripe < end; ++stripe) {
            cells += cells_of(onto, stripe, across).size();
          }
          warm_cache(source, offset(from, across + 1) - offset(from, across), cells);
        }
        for (std::size_t stripe = first; stripe < end; ++stripe) {
          multiply_tile(onto, cells_of(onto, stripe, across), source, y + offset(onto, stripe));
        }
      }
    });
  }

 private:
  std::size_t stripes(Side side) const { return divide_up(size(side), tile_size_[side]); }
  std::size_t corner(Side side, std::size_t stripe) const {
    return std::min(size(side), stripe * tile_size_[side]);
  }
  // Of a stripe in a panel.
  std::size_t offset(Side side, std::size_t stripe) const { return kLanes * corner(side, stripe); }

  // Where a stripe of `side` crosses one of the other side.
  Range cells_of(Side side, std::size_t stripe, std::size_t across) const {
    if (side == kRight) std::swap(stripe, across);
    const std::size_t tile = stripe * stripes(kRight) + across;
    return {starts_[tile], starts_[tile + 1]};
  }

  void multiply_tile(Side onto, Range tile, const double* x, double* y) const {
    with_constant(onto == kLeft, [&](auto is_left) {
      with_constant(weights_.data() != nullptr, [&](auto is_weighted) {
        constexpr Side kOnto = is_left ? kLeft : kRight;
        multiply_cells<kOnto, is_weighted>(cells_.data(), weights_.data(), tile, x, y);
      });
    });
  }

  // Where a tile has too few cells to repay the fetching of its source, the tiles of several
  // stripes share one fetch.
  std::size_t stripes_together(Side onto) const {
    const std::size_t cells_per_tile = 1 + cost() / (starts_.size() - 1);
    const std::size_t worthwhile = divide_up(tile_size_[opposite(onto)] / 2 + 1, cells_per_tile);
    return std::max<std::size_t>(1, std::min({worthwhile, kMostRowsTogether / tile_size_[onto],
                                              stripes(onto) / kStripesToShare}));
  }

  // Calls visit(tile within the stripe, cell, edge) for the edges in a stripe of rows.
  template <typename Visit>
  void visit_stripe(const NetworkView& network, const ActiveSides& active, std::size_t stripe,
                    Executor& executor, const Visit& visit) const {
    const std::size_t first_row = corner(kLeft, stripe);
    const std::size_t end_row = corner(kLeft, stripe + 1);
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
          visit(column / kTileColumns,
                Cell{static_cast<std::uint16_t>(rows[network.sender(edge)] - first_row),
                     static_cast<std::uint16_t>(column % kTileColumns)},
                edge);
        }
      }
      executor.poll();
    }
  }

  std::array<std::size_t, 2> tile_size_{};
  std::vector<std::size_t> starts_;  // of each tile's cells, row by row
  Buffer<Cell> cells_;
  Buffer<double> weights_;
};

}  // namespace

bool needs_tiles(const NetworkView& network, const ActiveSides& active, const Layout& layout) {
  const auto [fewer, more] = std::minmax({active[kLeft].size(), active[kRight].size()});
  return fewer > kMostUntiledRows && network.edges() >= kFewestCellsPerRow * more &&
         layout.lanes.value_or(choose_lanes(network.edges(), fewer)) == kLanes;
}

std::unique_ptr<Operator> tiled_unfolding(const NetworkView& network, const ActiveSides& active,
                                          const Layout& layout, Executor& executor) {
  return std::make_unique<TiledUnfolding>(network, active, layout, executor);
}

}  // namespace duase
