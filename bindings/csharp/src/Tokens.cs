using System.Globalization;
using System.Text;
using System.Xml;
#if NET
using System.Text.Json;
#else
using System.Runtime.Serialization.Json;
#endif

namespace Tilelore;

/// <summary>An XML or JSON document as the tokens that the library's readers take.</summary>
internal sealed class Tokens
{
    private readonly StringBuilder text = new();

    public static byte[] FromXml(byte[] data)
    {
        var tokens = new Tokens();
        // A DTD is skipped, so nothing is fetched, and a reference to one of its entities is an error.
        var settings = new XmlReaderSettings { DtdProcessing = DtdProcessing.Ignore, XmlResolver = null };
        using var reader = XmlReader.Create(new MemoryStream(data), settings);
        while (reader.Read())
        {
            if (reader.NodeType == XmlNodeType.Element) tokens.AddElement(reader);
            else if (reader.NodeType == XmlNodeType.EndElement) tokens.Add('>');
            else if (reader.Depth > 0 && IsText(reader.NodeType)) tokens.Add('"', reader.Value);
        }
        return tokens.ToBytes();
    }

#if NET
    public static byte[] FromJson(byte[] data)
    {
        var tokens = new Tokens();
        var reader = new Utf8JsonReader(data, new JsonReaderOptions { MaxDepth = 256 });
        try
        {
            while (reader.Read()) tokens.AddJson(ref reader);
        }
        catch (InvalidOperationException exception)
        {
            throw new InvalidDataException(exception.Message);
        }
        return tokens.ToBytes();
    }

    private void AddJson(ref Utf8JsonReader reader)
    {
        switch (reader.TokenType)
        {
            case JsonTokenType.StartObject: Add('{'); break;
            case JsonTokenType.StartArray: Add('['); break;
            case JsonTokenType.EndObject or JsonTokenType.EndArray: Add('>'); break;
            case JsonTokenType.PropertyName: Add(':', reader.GetString()); break;
            case JsonTokenType.String: Add('"', reader.GetString()); break;
            default: Add('=', Encoding.UTF8.GetString(reader.ValueSpan)); break;
        }
    }
#else
    // The JSON reader of .NET Standard presents each value as an XML element with the attribute "type".
    public static byte[] FromJson(byte[] data)
    {
        var tokens = new Tokens();
        // That reader silently closes a document that ends early, so an item after the document must be reached.
        byte[] wrapped = [(byte)'[', .. data, .. Encoding.UTF8.GetBytes(",true]")];
        using XmlReader reader = JsonReaderWriterFactory.CreateJsonReader(wrapped, XmlDictionaryReaderQuotas.Max);
        try
        {
            reader.ReadStartElement();
            tokens.AddJson(reader);
            bool isWhole = reader.IsStartElement() && reader.ReadElementContentAsString() == "true" && !reader.IsStartElement();
            if (!isWhole) throw new InvalidDataException("the document ends early, or more follows it");
        }
        catch (FormatException exception)
        {
            throw new InvalidDataException(exception.Message);
        }
        return tokens.ToBytes();
    }

    private void AddJson(XmlReader reader)
    {
        string? type = reader.GetAttribute("type");
        if (type is not ("object" or "array"))
        {
            string value = reader.ReadElementContentAsString();
            Add(type == "string" ? '"' : '=', type == "string" ? value : type == "null" ? "null" : value.Trim());
            return;
        }
        Add(type == "object" ? '{' : '[');
        if (reader.GetAttribute("__type") is { } hint)
        {
            Add(':', "__type");
            Add('"', hint);
        }
        reader.ReadStartElement();
        while (reader.IsStartElement())
        {
            if (type == "object") Add(':', reader.GetAttribute("item") ?? reader.LocalName);
            AddJson(reader);
        }
        reader.ReadEndElement();
        Add('>');
    }
#endif

    private static bool IsText(XmlNodeType type)
    {
        return type is XmlNodeType.Text or XmlNodeType.CDATA or XmlNodeType.Whitespace or XmlNodeType.SignificantWhitespace;
    }

    private void AddElement(XmlReader reader)
    {
        bool isEmpty = reader.IsEmptyElement;
        Add('@', ((IXmlLineInfo)reader).LineNumber.ToString(CultureInfo.InvariantCulture));
        Add('<', reader.Name);
        while (reader.MoveToNextAttribute())
        {
            Add(':', reader.Name);
            Add('=', reader.Value);
        }
        if (isEmpty) Add('>');
    }

    private void Add(char kind, string? value = null)
    {
        if (value != null && Interop.HasNul(value)) throw new InvalidDataException("a string holds a NUL character");
        text.Append(kind).Append(value).Append('\0');
    }

    private byte[] ToBytes() => Encoding.UTF8.GetBytes(text.ToString());
}
