using System.Collections;

namespace Tilelore;

/// <summary>Enumerates one of the library's lists without garbage.</summary>
/// <typeparam name="TList">The type of the list.</typeparam>
/// <typeparam name="T">The type of its values.</typeparam>
public struct ListEnumerator<TList, T> : IEnumerator<T>
    where TList : IReadOnlyList<T>
{
    private readonly TList list;
    private int index;

    internal ListEnumerator(TList list) => (this.list, index) = (list, -1);

    /// <inheritdoc/>
    public readonly T Current => list[index];

    readonly object? IEnumerator.Current => Current;

    /// <inheritdoc/>
    public bool MoveNext() => ++index < list.Count;

    /// <inheritdoc/>
    public void Reset() => index = -1;

    /// <inheritdoc/>
    public readonly void Dispose() { }
}
