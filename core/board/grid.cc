#include "core/board/grid.h"

#include "core/text/strings.h"

namespace sumito {

Bitboard Transform(const Symmetry& symmetry, Bitboard cells) {
  Bitboard image = 0;
  for (const int cell : Cells(cells)) image |= Bit(symmetry[cell]);
  return image;
}

void Grid::AddCell(Point point, int cell) {
  cells_ |= Bit(cell);
  points_[cell] = point;
  rows_[size_ - 1 - point.row].push_back(cell);
}

void Grid::FindSymmetries() {
  const auto turn = [&](Point p) {
    return hexagonal_ ? Point{p.column, p.column - p.row + 4} : Point{p.column, size_ - 1 - p.row};
  };
  for (const bool mirrored : {false, true}) {
    for (int turns = 0; turns < (hexagonal_ ? 6 : 4); ++turns) {
      Symmetry& symmetry = symmetries_.emplace_back();
      for (const int cell : Cells(cells_)) {
        Point p = mirrored ? Point{points_[cell].column, points_[cell].row} : points_[cell];
        for (int i = 0; i < turns; ++i) p = turn(p);
        symmetry[cell] = static_cast<uint8_t>(CellAt(p).value_or(cell));
      }
    }
  }
}

std::optional<int> Grid::CellAt(Point point) const {
  if (point.row < 0 || point.row >= size_) return std::nullopt;
  const std::vector<int>& row = rows_[size_ - 1 - point.row];
  const int index = point.column - points_[row.front()].column;
  if (index < 0 || index >= std::ssize(row)) return std::nullopt;
  return row[index];
}

std::string Grid::Name(int cell) const {
  const Point p = points_[cell];
  return {static_cast<char>('a' + (hexagonal_ ? p.row : p.column)),
          static_cast<char>('1' + (hexagonal_ ? p.column : p.row))};
}

std::optional<int> Grid::ParseCell(std::string_view name) const {
  if (name.size() != 2) return std::nullopt;
  const int letter = name[0] - 'a';
  const int digit = name[1] - '1';
  return CellAt(hexagonal_ ? Point{letter, digit} : Point{digit, letter});
}

absl::StatusOr<Grid::Marks> Grid::ParseRows(std::string_view text, std::string_view letters) const {
  const std::vector<std::string_view> fields = Split(text, '/');
  if (fields.size() != rows_.size()) {
    return BadInput("the board needs {} rows between slashes but has {}", size_, fields.size());
  }
  Marks marks{};
  for (size_t i = 0; i < fields.size(); ++i) {
    size_t filled = 0;
    for (const char c : fields[i]) {
      if (c >= '1' && c <= '9') {
        filled += c - '0';
      } else if (letters.find(c) == std::string_view::npos) {
        return BadInput("row {} from the top has {}; a cell is a digit or one of {}", i + 1,
                        Quote({&c, 1}), Quote(letters));
      } else if (++filled <= rows_[i].size()) {
        marks[rows_[i][filled - 1]] = c;
      }
    }
    if (filled != rows_[i].size()) {
      return BadInput("row {} from the top has {} cells but needs {}", i + 1, filled,
                      rows_[i].size());
    }
  }
  return marks;
}

// It has no branch on the marks, which no processor could predict.
std::string Grid::FormatRows(const Marks& marks) const {
  std::string text(96, '/');
  char* end = text.data();
  for (const std::vector<int>& row : rows_) {
    int run = 0;
    for (const int cell : row) {
      const int empty = marks[cell] == 0 ? 1 : 0;
      end -= empty & static_cast<int>(run > 0);
      run = (run + 1) * empty;
      *end++ = static_cast<char>(marks[cell] + ('0' + run) * empty);
    }
    ++end;
  }
  text.resize(end - text.data() - 1);
  return text;
}

std::string Grid::Draw(const Marks& marks) const {
  std::string picture;
  for (const std::vector<int>& row : rows_) {
    const int number = points_[row.front()].row;
    picture.append(size_ - row.size(), ' ');
    picture += static_cast<char>((hexagonal_ ? 'A' : '1') + number);
    for (const int cell : row) picture += {' ', marks[cell] != 0 ? marks[cell] : '.'};
    if (hexagonal_ && number < 4) picture += fmt::format(" {}", number + 6);
    picture += '\n';
  }
  if (hexagonal_) return picture + "       1 2 3 4 5\n";
  return picture + std::string("  a b c d e f g h").substr(0, 2 * size_ + 1) + '\n';
}

}  // namespace sumito
