using System.Collections;

namespace Tilelore;

/// <summary>The cells of an answer. The list stays as it is until a call is asked to fill it again.</summary>
public sealed class CellList : IReadOnlyList<Cell>
{
    private const int ShortList = 32;

    /// <inheritdoc/>
    public int Count { get; private set; }

    internal uint[] Numbers { get; private set; } = [];

    internal Grid Grid { get; private set; } = Grid.Empty;

    internal int Capacity => Numbers.Length;

    /// <inheritdoc/>
    public Cell this[int index] => Grid.ToCell(Numbers[Interop.CheckIndex(index, Count)]);

    /// <summary>Returns an enumerator that makes no garbage in a <c>foreach</c> loop.</summary>
    public ListEnumerator<CellList, Cell> GetEnumerator() => new(this);

    IEnumerator<Cell> IEnumerable<Cell>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal unsafe void Read(uint* source, long count, Grid grid)
    {
        int length = source == null ? 0 : checked((int)count);
        uint[] numbers = Numbers;
        if (numbers.Length < length) Numbers = numbers = new uint[Math.Max(length, 2 * numbers.Length)];
        fixed (uint* target = numbers)
        {
            // On Mono a copy is a native call, which takes longer than a short loop.
            if (length > ShortList) Buffer.MemoryCopy(source, target, 4L * length, 4L * length);
            else for (int i = 0; i < length; i++) target[i] = source[i];
        }
        Count = length;
        if (Grid != grid) Grid = grid;
    }
}
