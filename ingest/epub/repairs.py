"""Package and navigation documents as real books have them, put in the one shape that the standard asks for."""

from copy import deepcopy

from lxml import etree

from bookwheel.ingest.html.parsing import Element, name_of, text_of

_OPF = "{http://www.idpf.org/2007/opf}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_NCX = "{http://www.daisy.org/z3986/2005/ncx/}"
_NCX_LISTS = {"toc": ("navmap", "navpoint"), "page-list": ("pagelist", "pagetarget")}


def package(root: Element) -> Element:
    """With all three of its parts, in their namespaces, and only entries that name a file."""
    mended = etree.Element(f"{_OPF}package", _attributes(root), nsmap={"opf": _OPF[1:-1], "dc": _DUBLIN_CORE[1:-1]})
    metadata, manifest, spine = (etree.SubElement(mended, _OPF + part) for part in ("metadata", "manifest", "spine"))
    for element in root.iter("{*}*"):
        name, found = name_of(element), _attributes(element)
        if name == "item" and (href := found.get("href", "").partition("#")[0]):
            properties = " ".join(word for word in found.get("properties", "").split() if word != "cover")
            media_type = found.get("media-type", "application/xhtml+xml" if "htm" in href else "")
            found |= {"href": href, "properties": properties, "media-type": media_type}
            etree.SubElement(manifest, f"{_OPF}item", found)
        elif name == "itemref":
            etree.SubElement(spine, f"{_OPF}itemref", found)
        elif name == "meta" or element.prefix == "dc" or str(element.tag).startswith(_DUBLIN_CORE):
            tag = (_OPF if name == "meta" else _DUBLIN_CORE) + name
            etree.SubElement(metadata, tag, found).text = text_of(element)
    return mended


def nav(root: Element, kind: str) -> bytes | None:
    """One list of a navigation document, as the contents of a document of its own."""
    for element in root.iter("{*}nav"):
        if any(kind in str(value).replace("doc-", "").split() for value in element.values()):
            listed = deepcopy(element)
            for each in listed.iter():
                each.tag = "ol" if (name := name_of(each)) == "ul" else name if name.isalpha() else "span"
            wrappers = [each for each in listed.iter("p", "div", "span", "b") if each.find(".//a") is not None]
            for wrapper in wrappers:
                wrapper.tag = "wrapper"
            etree.strip_tags(listed, "wrapper")
            listed.attrib.clear()
            listed.set("id", "toc")
            return None if listed.find("ol") is None else etree.tostring(listed, method="html", encoding="utf-8")
    return None


def ncx(root: Element, kind: str) -> bytes | None:
    """One list of an NCX, as the contents of an NCX of its own."""
    list_name, point_name = _NCX_LISTS[kind]

    def copy_points(source: Element, target: Element) -> None:
        for point in source:
            if name_of(point) == point_name:
                parts = {name_of(part): part for part in reversed(point)}
                copy = etree.SubElement(target, f"{_NCX}navPoint")
                label = etree.SubElement(etree.SubElement(copy, f"{_NCX}navLabel"), f"{_NCX}text")
                label.text = text_of(parts["navlabel"]) if "navlabel" in parts else ""
                etree.SubElement(copy, f"{_NCX}content", src=parts.get("content", point).get("src", ""))
                copy_points(point, copy)

    for element in root.iter():
        if name_of(element) == list_name:
            mended = etree.Element(f"{_NCX}ncx")
            copy_points(element, etree.SubElement(mended, f"{_NCX}navMap"))
            return etree.tostring(mended)
    return None


def _attributes(element: Element) -> dict[str, str]:
    """Without those whose prefix was never declared, which cannot be written."""
    return {key: value for key, value in element.items() if key[0] == "{" or ":" not in key}
