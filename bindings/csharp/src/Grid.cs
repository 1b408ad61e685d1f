namespace Tilelore;

/// <summary>Converts between the cells of one surface and their numbers, without a native call.</summary>
internal sealed class Grid(int width, int height, int levels)
{
    public const uint NoCell = uint.MaxValue;

    public static readonly Grid Empty = new(0, 0, 0);

    public int Width { get; } = width;

    public int Height { get; } = height;

    public int Levels { get; } = levels;

    public int CellCount { get; } = width * height * levels;

    public Cell ToCell(uint number)
    {
        if (number >= (uint)CellCount) return Cell.None;
        uint row = number / (uint)Width, level = Levels == 1 ? 0 : row / (uint)Height;
        return new Cell((int)number - ((int)row * Width), (int)row - ((int)level * Height), (int)level);
    }

    /// <summary>Returns a cell's number, or <see cref="NoCell"/> if its coordinates are out of bounds.</summary>
    public uint ToNumber(Cell cell)
    {
        bool isInside = (uint)cell.X < (uint)Width && (uint)cell.Y < (uint)Height && (uint)cell.Level < (uint)Levels;
        return isInside ? (uint)((((cell.Level * Height) + cell.Y) * Width) + cell.X) : NoCell;
    }
}
