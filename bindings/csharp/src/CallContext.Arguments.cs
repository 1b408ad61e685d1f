using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Tilelore;

// Arguments are copied to native memory, so that no other thread or callback can change them during a call.
internal sealed unsafe partial class CallContext
{
    private const int ArenaBytes = 32768;

    // This number differs from "no cell", which some options accept.
    private const uint OffMap = Grid.NoCell - 1;

    private readonly List<IntPtr> blocks = [];
    private byte* arena;
    private int arenaSize;
    private Cell offMapCell;
    private long offMapSerial;

    /// <summary>The length of an array that its own struct does not give, such as one value for each source.</summary>
    public long ImpliedLength { get; set; }

    /// <summary>Returns memory that lasts until the call ends.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T* Allocate<T>(long count)
        where T : unmanaged
    {
        long size = ((count * sizeof(T)) + 7) & ~7L;
        if (size >= arenaSize - frame.UsedBytes) return (T*)AllocateBlock(size);
        byte* memory = arena + frame.UsedBytes;
        frame.UsedBytes += (int)size;
        return (T*)memory;
    }

    public TRaw* AllocateFor<T, TRaw>(IReadOnlyList<T>? list, out int count)
        where TRaw : unmanaged
    {
        count = Math.Max(list?.Count ?? 0, 0);
        return list == null ? null : Allocate<TRaw>(count);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public uint WriteCell(Cell cell)
    {
        uint number = Grid.ToNumber(cell);
        return number != Grid.NoCell ? number : Wrap(cell);
    }

    public uint* WriteCells(IReadOnlyList<Cell>? cells, out int count)
    {
        uint* numbers = AllocateFor<Cell, uint>(cells, out count);
        if (cells is CellList list && list.Grid == Grid && list.Numbers is var source && source.Length >= count)
        {
            fixed (uint* first = source) Buffer.MemoryCopy(first, numbers, 4L * count, 4L * count);
            return numbers;
        }
        for (int i = 0; i < count; i++) numbers[i] = WriteCell(cells![i]);
        return numbers;
    }

    public long* WriteCosts(IReadOnlyList<double>? steps, out int count)
    {
        long* costs = AllocateFor<double, long>(steps, out count);
        if (steps == null) return null;
        double* copy = Allocate<double>(count);
        for (int i = 0; i < count; i++) copy[i] = Interop.CheckSteps(steps[i]);
        Native.tlr_costs_from_steps(copy, (nuint)count, costs);
        return costs;
    }

    public byte* WriteBytes(byte[]? bytes, out int count)
    {
        byte* copy = AllocateFor<byte, byte>(bytes, out count);
        fixed (byte* first = bytes) Buffer.MemoryCopy(first, copy, count, count);
        return copy;
    }

    public byte* WriteText(string? text)
    {
        if (text == null) return null;
        if (Interop.HasNul(text)) throw new ArgumentException("A name or a text cannot hold a NUL character.");
        int length = Encoding.UTF8.GetByteCount(text);
        byte* bytes = Allocate<byte>(length + 1L);
        fixed (char* characters = text) bytes[Encoding.UTF8.GetBytes(characters, text.Length, bytes, length)] = 0;
        return bytes;
    }

    private uint Wrap(Cell cell)
    {
        if (cell == Cell.None) return Grid.NoCell;
        uint number = Native.tlr_surface_cell_at(Surface, cell.X, cell.Y, cell.Level);
        if (number != Grid.NoCell) return number;
        if (offMapSerial != frame.Serial) (offMapCell, offMapSerial) = (cell, frame.Serial);
        return OffMap;
    }

    private string NameOffMapCell(string message)
    {
        return message.Replace(OffMap.ToString(CultureInfo.InvariantCulture), offMapCell.ToString());
    }

    private void* AllocateBlock(long size)
    {
        blocks.Add(Marshal.AllocHGlobal(new IntPtr(size + 1)));
        return (void*)blocks[frame.Blocks++];
    }

    private void FreeBlocks(int kept)
    {
        for (int i = kept; i < blocks.Count; i++) Marshal.FreeHGlobal(blocks[i]);
        blocks.RemoveRange(kept, blocks.Count - kept);
    }
}
