import "./soundlaws.css";
import type { View } from "../project/state";
import { Correspondences } from "./Correspondences";
import { Inventory } from "./Inventory";
import { Laws } from "./Laws";
import { ProtoForms } from "./ProtoForms";
import { Words } from "./Words";

export function soundLawViews(): View[] {
  return [
    { title: "Laws", content: () => <Laws /> },
    { title: "Correspondences", content: () => <Correspondences /> },
    { title: "Inventory", content: () => <Inventory /> },
    { title: "Proto-forms", content: () => <ProtoForms /> },
    { title: "Words", content: () => <Words /> },
  ];
}
