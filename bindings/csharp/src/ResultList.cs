using System.Collections;

namespace Tilelore;

/// <summary>The values of an answer. The list stays as it is until a call is asked to fill it again.</summary>
/// <typeparam name="T">The type of the values.</typeparam>
public sealed class ResultList<T> : IReadOnlyList<T>
{
    private T[] items = [];

    /// <inheritdoc/>
    public int Count { get; private set; }

    internal int Capacity => items.Length;

    /// <inheritdoc/>
    public T this[int index] => items[Interop.CheckIndex(index, Count)];

    /// <summary>Returns an enumerator that makes no garbage in a <c>foreach</c> loop.</summary>
    public ListEnumerator<ResultList<T>, T> GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Returns the array to fill. It keeps its old items, so that nested results can be reused.</summary>
    internal T[] Resize(int count)
    {
        T[] array = items;
        if (array.Length < count) Array.Resize(ref array, Math.Max(count, 2 * array.Length));
        (items, Count) = (array, count);
        return array;
    }
}
