namespace Tilelore;

/// <summary>
/// A cell of a world. A tuple converts to a cell, so <c>(2, 4)</c> may be passed for one. Coordinates wrap
/// where the world does. A world that is not flat is a single row, in which <c>X</c> is the cell's number.
/// </summary>
/// <param name="x">The column, or the cell's number on a world that is not flat.</param>
/// <param name="y">The row.</param>
/// <param name="level">The level.</param>
public readonly struct Cell(int x, int y = 0, int level = 0) : IEquatable<Cell>
{
    /// <summary>The value that stands for no cell at all.</summary>
    public static Cell None => new(-1, -1, -1);

    /// <summary>The column, or the cell's number on a world that is not flat.</summary>
    public int X { get; } = x;

    /// <summary>The row.</summary>
    public int Y { get; } = y;

    /// <summary>The level.</summary>
    public int Level { get; } = level;

    /// <summary>Converts a column and a row to a cell on the first level.</summary>
    public static implicit operator Cell((int X, int Y) cell) => new(cell.X, cell.Y);

    /// <summary>Converts a column, a row and a level to a cell.</summary>
    public static implicit operator Cell((int X, int Y, int Level) cell) => new(cell.X, cell.Y, cell.Level);

    /// <summary>Returns whether two cells have the same coordinates.</summary>
    public static bool operator ==(Cell left, Cell right) => left.Equals(right);

    /// <summary>Returns whether two cells have different coordinates.</summary>
    public static bool operator !=(Cell left, Cell right) => !left.Equals(right);

    /// <summary>Gives the column and the row, as in <c>var (x, y) = cell</c>.</summary>
    public void Deconstruct(out int x, out int y) => (x, y) = (X, Y);

    /// <summary>Gives the column, the row and the level.</summary>
    public void Deconstruct(out int x, out int y, out int level) => (x, y, level) = (X, Y, Level);

    /// <inheritdoc/>
    public bool Equals(Cell other) => X == other.X && Y == other.Y && Level == other.Level;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Cell other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (((Level * 92821) + Y) * 92821) + X;

    /// <inheritdoc/>
    public override string ToString()
    {
        return this == None ? "none" : FormattableString.Invariant($"({X}, {Y}{(Level == 0 ? "" : $", {Level}")})");
    }
}
