using System.Collections;

namespace Tilelore;

/// <summary>
/// A list that is part of a view, a mesh or a file's details. It is read in place, so reading it after its
/// owner has been disposed throws <see cref="ObjectDisposedException"/>.
/// </summary>
/// <typeparam name="T">The type of the values.</typeparam>
public readonly unsafe struct NativeList<T> : IReadOnlyList<T>
{
    private readonly Handle owner;
    private readonly void* items;
    private readonly Reader read;

    internal NativeList(Handle owner, void* items, long count, Reader read)
    {
        this.owner = owner;
        this.items = items;
        this.read = read;
        Count = items == null ? 0 : checked((int)count);
    }

    internal delegate T Reader(Handle owner, CallContext call, void* items, int index);

    /// <inheritdoc/>
    public int Count { get; }

    /// <inheritdoc/>
    public T this[int index]
    {
        get
        {
            Interop.CheckIndex(index, Count);
            using var scope = owner.Context.Enter(Access.Read);
            owner.Context.Use(owner);
            return read(owner, owner.Context, items, index);
        }
    }

    /// <summary>Returns an enumerator that makes no garbage in a <c>foreach</c> loop.</summary>
    public ListEnumerator<NativeList<T>, T> GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
