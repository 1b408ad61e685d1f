namespace Tilelore;

// Whole layers, to and from the game's own arrays.
public sealed unsafe partial class World
{
    /// <summary>Sets a layer from an array that is indexed as <c>[x, y]</c>. Levels follow as further rows.</summary>
    /// <typeparam name="T">A bool, a float, a double, or an integer of up to 32 bits.</typeparam>
    public void SetLayer<T>(Layer layer, T[,] values)
        where T : unmanaged
    {
        int rows = CheckedRows(values);
        fixed (T* first = values) SetLayer(layer, first, rows * (nint)sizeof(T), sizeof(T));
    }

    /// <summary>Sets a layer from an array that has a value for each cell, row after row.</summary>
    /// <typeparam name="T">A bool, a float, a double, or an integer of up to 32 bits.</typeparam>
    public void SetLayer<T>(Layer layer, T[] values)
        where T : unmanaged
    {
        Interop.CheckLength(Interop.Required(values).Length, Context.Grid.CellCount, nameof(values));
        fixed (T* first = values) SetLayer(layer, first, 0, 0);
    }

    /// <summary>Copies a layer into an array that is indexed as <c>[x, y]</c>.</summary>
    /// <typeparam name="T">A float, a double, an integer of up to 32 bits or, for walls, a bool.</typeparam>
    public void GetLayer<T>(Layer layer, T[,] values)
        where T : unmanaged
    {
        int rows = CheckedRows(values);
        fixed (T* first = values) GetLayer(layer, first, rows * (nint)sizeof(T), sizeof(T));
    }

    /// <summary>Copies a layer into an array that has a value for each cell, row after row.</summary>
    /// <typeparam name="T">A float, a double, an integer of up to 32 bits or, for walls, a bool.</typeparam>
    public void GetLayer<T>(Layer layer, T[] values)
        where T : unmanaged
    {
        Interop.CheckLength(Interop.Required(values).Length, Context.Grid.CellCount, nameof(values));
        fixed (T* first = values) GetLayer(layer, first, 0, 0);
    }

    private static Element ElementOf<T>()
    {
        return Type.GetTypeCode(typeof(T)) switch
        {
            TypeCode.Boolean or TypeCode.Byte => Element.U8,
            TypeCode.SByte => Element.I8,
            TypeCode.UInt16 or TypeCode.Char => Element.U16,
            TypeCode.Int16 => Element.I16,
            TypeCode.UInt32 => Element.U32,
            TypeCode.Int32 => Element.I32,
            TypeCode.Single => Element.F32,
            TypeCode.Double => Element.F64,
            _ => throw new ArgumentException($"A layer cannot be an array of {typeof(T).Name}."),
        };
    }

    private int CheckedRows(Array values)
    {
        int columns = Interop.Required(values).GetLength(0), rows = values.GetLength(1);
        if (columns == Width && rows == Height * Levels) return rows;
        throw new ArgumentException($"The array is [{columns}, {rows}], and must be [{Width}, {Height * Levels}].");
    }

    private void SetLayer<T>(Layer layer, T* values, nint cellStride, nint rowStride)
        where T : unmanaged
    {
        using var scope = Context.Enter(Access.Edit);
        // The library checks the values before it reads them again, so no other thread may change them.
        long size = (long)Context.Grid.CellCount * sizeof(T);
        byte* copy = Context.Allocate<byte>(size);
        Buffer.MemoryCopy(values, copy, size, size);
        Status status = Native.tlr_world_set_layer(Context.World, (uint)layer, ElementOf<T>(), copy, cellStride, rowStride);
        if (status < 0) throw Context.Error(status, Native.tlr_world_error(Context.World));
    }

    private void GetLayer<T>(Layer layer, T* values, nint cellStride, nint rowStride)
        where T : unmanaged
    {
        if (typeof(T) == typeof(bool) && layer is not (Layer.BlocksMove or Layer.BlocksSight))
        {
            throw new ArgumentException("Only the layers of walls fit into an array of bool.");
        }
        using var scope = Context.Enter(Access.Read);
        Status status = Native.tlr_world_get_layer(Context.World, (uint)layer, ElementOf<T>(), values, cellStride, rowStride);
        if (status < 0) throw Context.Error(status, null);
    }
}
